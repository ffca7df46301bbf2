; Shaders for llc, which compiles no OpenCL C for R600 and R700.

declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.r600.texc(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.r600.cube(<4 x float>)
declare float @llvm.r600.dot4(<4 x float>, <4 x float>)
declare float @llvm.fabs.f32(float)
declare float @llvm.floor.f32(float)
declare float @llvm.trunc.f32(float)
declare float @llvm.ceil.f32(float)
declare float @llvm.rint.f32(float)
declare float @llvm.sin.f32(float)
declare float @llvm.cos.f32(float)
declare float @llvm.sqrt.f32(float)
declare float @llvm.pow.f32(float, float)
declare float @llvm.r600.recipsqrt.clamped.f32(float)
declare void @llvm.r600.kill(float)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)

define amdgpu_ps void @textures(<4 x float> inreg %a, <4 x float> inreg %b) {
  %plain = call <4 x float> @llvm.r600.tex(<4 x float> %a, i32 2, i32 4, i32 6, i32 17, i32 3, i32 1, i32 1, i32 0, i32 1)
  %unnormalized = call <4 x float> @llvm.r600.tex(<4 x float> %b, i32 0, i32 0, i32 0, i32 18, i32 9, i32 0, i32 0, i32 1, i32 1)
  %sum = fadd <4 x float> %plain, %unnormalized
  %face = call <4 x float> @llvm.r600.cube(<4 x float> %sum)
  %cubic = call <4 x float> @llvm.r600.tex(<4 x float> %face, i32 0, i32 0, i32 0, i32 19, i32 1, i32 1, i32 1, i32 1, i32 1)
  %shadow = call <4 x float> @llvm.r600.texc(<4 x float> %cubic, i32 0, i32 0, i32 0, i32 20, i32 2, i32 1, i32 1, i32 1, i32 1)
  %dot = call float @llvm.r600.dot4(<4 x float> %shadow, <4 x float> %a)
  call void @llvm.r600.kill(float %dot)
  %turned = shufflevector <4 x float> %shadow, <4 x float> <float 0.0, float 1.0, float 0.0, float 0.0>, <4 x i32> <i32 2, i32 0, i32 4, i32 5>
  call void @llvm.r600.store.swizzle(<4 x float> %turned, i32 0, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %sum, i32 1, i32 0)
  ret void
}

define amdgpu_vs void @vertices(<4 x float> inreg %index, <4 x float> inreg %a) {
  %row = load <4 x float>, ptr addrspace(8) getelementptr ([1024 x <4 x float>], ptr addrspace(8) null, i64 0, i32 37), align 16
  %position = fmul <4 x float> %a, %row
  call void @llvm.r600.store.swizzle(<4 x float> %position, i32 60, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %a, i32 5, i32 2)
  ret void
}

define amdgpu_ps void @floats(<4 x float> inreg %v) {
  %x = extractelement <4 x float> %v, i32 0
  %y = extractelement <4 x float> %v, i32 1
  %abs = call float @llvm.fabs.f32(float %x)
  %floor = call float @llvm.floor.f32(float %abs)
  %sin = call float @llvm.sin.f32(float %y)
  %cos = call float @llvm.cos.f32(float %floor)
  %pow = call float @llvm.pow.f32(float %sin, float %cos)
  %trunc = call float @llvm.trunc.f32(float %pow)
  %root = call float @llvm.sqrt.f32(float %trunc)
  %ceil = call float @llvm.ceil.f32(float %root)
  %inverse = call float @llvm.r600.recipsqrt.clamped.f32(float %ceil)
  %rint = call float @llvm.rint.f32(float %inverse)
  %ratio = fdiv float %rint, %y
  %difference = fsub float 0.5, %ratio
  %greater = fcmp ogt float %difference, %x
  %chosen = select i1 %greater, float %y, float 3.0
  %positive = fcmp oge float %x, 0.0
  %result = select i1 %positive, float %chosen, float %sin
  %out = insertelement <4 x float> %v, float %result, i32 2
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @integers(<4 x float> inreg %v) {
  %x = extractelement <4 x float> %v, i32 0
  %y = extractelement <4 x float> %v, i32 1
  %a = fptosi float %x to i32
  %b = fptoui float %y to i32
  %product = mul i32 %a, %b
  %quotient = udiv i32 %product, %b
  %xor = xor i32 %quotient, %a
  %or = or i32 %xor, 4660
  %and = and i32 %or, %a
  %less = icmp slt i32 %and, %b
  %least = select i1 %less, i32 %and, i32 %b
  %first = sitofp i32 %least to float
  %second = uitofp i32 %xor to float
  %half = insertelement <4 x float> %v, float %first, i32 0
  %out = insertelement <4 x float> %half, float %second, i32 3
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @branches(<4 x float> inreg %start) {
entry:
  br label %loop
loop:
  %v = phi <4 x float> [ %start, %entry ], [ %next, %joined ]
  %x = extractelement <4 x float> %v, i32 0
  %bright = fcmp ogt float %x, 1.0
  br i1 %bright, label %one, label %other
one:
  %a = call <4 x float> @llvm.r600.tex(<4 x float> %v, i32 0, i32 0, i32 0, i32 16, i32 0, i32 1, i32 1, i32 1, i32 1)
  br label %joined
other:
  %b = call <4 x float> @llvm.r600.texc(<4 x float> %v, i32 0, i32 0, i32 0, i32 17, i32 1, i32 1, i32 1, i32 1, i32 1)
  br label %joined
joined:
  %next = phi <4 x float> [ %a, %one ], [ %b, %other ]
  %w = extractelement <4 x float> %next, i32 3
  %done = fcmp oeq float %w, 0.0
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.r600.store.swizzle(<4 x float> %next, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @shifts(<4 x float> inreg %v) {
  %bits = bitcast <4 x float> %v to <4 x i32>
  %left = shl <4 x i32> %bits, %bits
  %signed = ashr <4 x i32> %left, %bits
  %unsigned = lshr <4 x i32> %signed, %bits
  %out = bitcast <4 x i32> %unsigned to <4 x float>
  call void @llvm.r600.store.swizzle(<4 x float> %out, i32 0, i32 0)
  ret void
}
