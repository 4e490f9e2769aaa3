R"cl(// "
// gather and scatter. A negative index becomes a very large one.

KERNEL gputools_permute(PARAMETERS) {
  const Call c = {ARGUMENTS};
  FOR_EACH(i, c.n) {
    const ulong index = indices_at(c, i);
    if (index >= c.room) {
      fail(c, BAD_INDEX, index, c.room);
    } else if (GATHER) {
      c.out[i] = in_at(c, index);
    } else {
      c.out[index] = in_at(c, i);
    }
  }
}
// )cl"
