area: Old agents
indirect: true
clauses:
  - id: OLD-LANGUAGE-UNKNOWN
    text: An agent before 0.2 does not know a cell's language field, and runs the text as Python.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.1: must}
    findings:
      other: An agent before 0.2 does not ignore a cell's language field.

  - id: OLD-NO-TYPESCRIPT
    text: An 0.2 agent refuses `typescript` as an invalid argument.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.2: must}
    findings:
      other: "`typescript` is not refused as an invalid argument."

  - id: OLD-NO-JAVASCRIPT
    text: An 0.2 agent refuses `javascript` as unimplemented on every image.
    source: alejandro-cedeno-10/rayito docs/site/docs/kernels.md
    levels: {rayito-0.2: must}
    findings:
      other: "`javascript` is not refused as unimplemented."
