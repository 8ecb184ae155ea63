package sums

import "testing"

const work = 1

var total int
var kept []byte

func BenchmarkSum(b *testing.B) {
	for i := 0; i < b.N*work*1000; i++ {
		total += i
	}
}

func BenchmarkMake(b *testing.B) {
	for i := 0; i < b.N; i++ {
		kept = make([]byte, 64)
	}
}
