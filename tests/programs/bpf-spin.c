// SPDX-License-Identifier: GPL-2.0
/* Loads a BPF program that is attached to nothing, prints a line, and then runs it until it is killed. */
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NR_DIVISIONS 500

int main(void)
{
	static struct bpf_insn code[NR_DIVISIONS + 2] = { { BPF_ALU64 | BPF_MOV | BPF_K, .imm = -1 } };
	static union bpf_attr load, run;
	static char packet[64];

	for (int i = 1; i <= NR_DIVISIONS; i++)
		code[i] = (struct bpf_insn){ BPF_ALU64 | BPF_DIV | BPF_K, .imm = 3 };
	code[NR_DIVISIONS + 1].code = BPF_JMP | BPF_EXIT;

	load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	load.insns = (uintptr_t)code;
	load.insn_cnt = NR_DIVISIONS + 2;
	load.license = (uintptr_t) "GPL";
	snprintf(load.prog_name, sizeof(load.prog_name), "divide");
	run.test.prog_fd = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	run.test.data_in = (uintptr_t)packet;
	run.test.data_size_in = sizeof(packet);
	run.test.repeat = 1000;

	puts(syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)) ? "refused" : "running");
	fflush(stdout);
	while (!syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof(run)))
		continue;
	return 1;
}
