# Every key of schema 1.
schema: 1
workloads:
  sum:
    run: expr {a} + 0{b}
    set:
      a: 100
      b: [0]
    build: touch built
    inputs: [data]
    setup: test -e built
    prepare: rm -f out
    check: test -s out
    conclude: rm out
    cleanup: rm built
    input: "null"
    output: ./out
    read-file: out
    timeout: 1m
    metric: value
    margin: 5%
    goal: value<0.2x
    guard: [value>0]
    shell: default
    ignore-failure: [3, 4]
    pin: false
    no-aslr: false
    no-counters: true
    warmup: 1
    min-runs: 2
    max-runs: 40
    min-time: 0s
    budget: 1m
    seed: 1
  named:
    reference: echo 2
    reference-name: old
    run: [echo 1]
    command-name: [new]
    read: true
    runs: 10
