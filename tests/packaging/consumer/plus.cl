uint plus(uint a, uint b) { return a + b; }
