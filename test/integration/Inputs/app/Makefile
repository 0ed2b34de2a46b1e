NVCC ?= $(CUDA_HOME)/bin/nvcc

# Linked by the C compiler, as old projects do.
app: main.o libscale.a
	$(CC) $^ -L$(CUDA_HOME)/lib64 -lcudart -lcuda -o $@

main.o: main.c
	$(NVCC) -c $<

libscale.a: scale.o
	$(NVCC) -lib $^ -o $@

scale.o: scale.cu
	$(NVCC) -O3 -arch sm_20 -Xcompiler -Wall -Iinclude -DOFFSET=1 -MMD -MP -c $< -o $@

-include scale.d
