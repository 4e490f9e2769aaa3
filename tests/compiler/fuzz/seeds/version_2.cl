// CL3.0
global atomic_int count = ATOMIC_VAR_INIT(1);
int table[4], *global cursor = table;
int next(generic int* p, private int* q) { static int calls; return ++calls + *(p == q ? q : p); }
kernel void k(global int* g, local int* l, read_write image2d_array_t layers) {
  int own = sub_group_reduce_add(get_local_linear_id()), *p = *g ? (int*)g : l;
  *(local int*)p = next(cursor, &own) + *to_global(p) + (p - g);
  atomic_fetch_add_explicit(&count, work_group_broadcast(own, 0), memory_order_acq_rel, memory_scope_device);
  write_imagef(layers, (int4)(own), read_imagef(layers, (int4)(0)));
}
