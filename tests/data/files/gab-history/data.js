window.BENCHMARK_DATA = {"lastUpdate": 1700000200000, "entries": {"Shop": [
 {"commit": {"id": "aaa"}, "date": 1700000000000, "tool": "cargo", "benches": [{"name": "total", "value": 900, "unit": "ns/iter"}]},
 {"commit": {"id": "bbb"}, "date": 1700000100000, "tool": "cargo", "benches": [{"name": "total", "value": 1.1, "unit": "us/iter"}]},
 {"commit": {"id": "ccc"}, "date": 1700000200000, "tool": "cargo", "benches": [{"name": "total", "value": 1.2, "unit": "us/iter"}]}
]}}
