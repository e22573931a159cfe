id: lifecycle/default-directory
title: Cells and commands run as one account, and start in its home or in the sandbox's directory
clauses: [SANDBOX-USER]
catches: [default-cwd-root]
steps:
  - run: &where |
      import os
      print(os.getcwd() in (os.path.realpath(os.environ["HOME"]), "/home/user"), os.access(".", os.W_OK))
    expect: &home {stdout: "True True\n"}
  - run: {code: *where, context: none}
    expect: *home
  - run: print(os.getuid(), os.environ["USER"], os.environ["LOGNAME"], os.environ["HOME"], os.getcwd())
    name: cell
  - command: echo $UID $USER $LOGNAME "$HOME" "$(pwd -P)"
    expect: {stdout: {same_as: cell}}
---
id: lifecycle/default-user
title: On Rayito's images that account is `user`, and not root
clauses: [SANDBOX-USER]
needs: [user-account]
steps:
  - run: import os, pwd; print(os.getuid(), pwd.getpwuid(os.getuid()).pw_name, os.getcwd())
    expect: &user {stdout: "1000 user /home/user\n"}
  - command: echo $UID $(id -un) $PWD
    expect: *user
