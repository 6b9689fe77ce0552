package github

import "testing"

func TestTheTokenCacheForgetsTheLeastRecentlyUsed(t *testing.T) {
	cache := newTokenCache(2)
	a, b := cache.slot("a"), cache.slot("b")
	cache.slot("a")
	cache.slot("c")
	if len(cache.slots) != 2 || cache.slot("a") != a || cache.slot("b") == b {
		t.Errorf("of %d slots, a must stay and b must go", len(cache.slots))
	}
}
