# `languages` are all that such an agent can have; without it, any.
contracts:
  - {name: rayito-0.1, dialect: grpc, languages: [python], title: "Rayito's agent before 0.2: Python only"}
  - {name: rayito-0.2, dialect: grpc, languages: [python, bash], title: "Rayito's agent 0.2: Python and bash"}
  - {name: rayito-0.3, dialect: grpc, title: "Rayito's agent from 0.3 on"}
  - {name: e2b, dialect: http, title: "E2B's code interpreter"}
  - {name: cube, dialect: http, languages: [python], title: "CubeSandbox's code interpreter"}
