typedef uchar8 bytes;
kernel void vectors(global float4* out, constant int4* in, local uint* scratch, bytes b) {
  float4 v = (float4)(1, (float2)(2.5f), 0x1p-3f);
  v.wzy = v.xxy * 2;
  v.hi.s0 += convert_float(b.s7 >> 9);
  int4 mask = v > 2.0f && !in[0];
  scratch[get_local_id(0)] = as_uint(b.even) << mask.x;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[atomic_inc(scratch)] = mask ? v : -convert_float4_rtz(in[1] % 3);
  vstore_half3(v.xyz, vec_step(v), (global half*)out);
}
