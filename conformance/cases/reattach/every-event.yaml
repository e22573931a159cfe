id: reattach/every-kind-of-event
title: A replay has the cell's two streams, its displays and its value, just as its caller got them
clauses: [REATTACH-REPLAY]
steps:
  - run: |
      import sys
      print("out 1\nout 2")
      print("err 1\nerr 2", file=sys.stderr)
      display(11); display(22)
      33
    name: cell
    expect: {stderr: {contains: err 2}, results: {length: 3}, control: true}
  - reattach: {execution: cell, from_seq: 1}
    expect: {stdout: {same_as: cell}, stderr: {same_as: cell}, results: {same_as: cell}}
