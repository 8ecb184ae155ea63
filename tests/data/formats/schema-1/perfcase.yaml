# Every key of schema 1.
schema: 1
costs:
  query: 1ms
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
  table:
    run: echo 'took;1,5' | tr ';' '\n'
    read: true
    format: table
    value: took
    decimal: comma
    better: higher
    filter: .
    runs: 1
  micro:
    run: pipeline --only-look-up --look-up-ms {look}
    set: {look: 6}
    tier: micro
  app:
    run: pipeline --look-up-ms {look} --store-ms {store}
    set: {look: 6, store: 60}
    floor: 2*query + disk
    cost: [disk=3ms]
    ours: [pipeline]
  api:
    start: pool --port {port} --pool {pool} --query-ms 5
    ready: /
    url: http://127.0.0.1:{port}/items/{id}
    set: {pool: 2}
    rate: 100
    arrivals: poisson
    connections: 4
    threads: 1
    duration: 0.4s
    warmup-time: 0.1s
    request-timeout: 10s
    method: GET
    header: ["Accept: */*"]
    key: [id=zipf:1000]
    goal: [p50<1s]
  elsewhere:
    url: [https://127.0.0.1/]
    body: text
    body-file: body
    replay: requests
    shuffle: true
    http2: true
    streams: 2
    insecure: true
    cacert: cert.pem
