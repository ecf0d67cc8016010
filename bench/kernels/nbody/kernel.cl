#define BLOCK 256

kernel void nbody(global const float4* bodies, global float4* accelerations, int n) {
  local float4 tile[BLOCK];
  int i = get_global_id(0);
  float4 me = bodies[i];
  float3 sum = 0;

  for (int start = 0; start < n; start += BLOCK) {
    tile[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < BLOCK; j++) {
      float4 other = tile[j];
      float3 d = other.xyz - me.xyz;
      float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + 0.01f);
      sum += d * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[i] = (float4)(sum, 0);
}
