R"cl(// "
// Copies counts into a type that may be too narrow for them.

KERNEL gputools_narrow(PARAMETERS) {
  const Call c = {ARGUMENTS};
  FOR_EACH(i, c.n) c.out[i] = narrowed(c, in_at(c, i), c.largest_count);
}
// )cl"
