; out[i] = i * i, for each thread i of one block.
; The pointers are typed, because llc 14 does not read `ptr`. Address space 1 is global memory.
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

define void @squares(i32 addrspace(1)* %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %square = mul i32 %thread, %thread
  %slot = getelementptr i32, i32 addrspace(1)* %out, i32 %thread
  store i32 %square, i32 addrspace(1)* %slot
  ret void
}

; Without this mark, llc emits a device function and not a kernel.
!nvvm.annotations = !{!0}
!0 = !{void (i32 addrspace(1)*)* @squares, !"kernel", i32 1}
