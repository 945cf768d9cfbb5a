/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel tells of a loaded BPF program, which a recording stores byte for byte. The headers of
 * Linux 4.18 lack the later half of it.
 */
#pragma once

#include <linux/bpf.h>

#include "lib/compiler.h"

/*
 * The kernel's struct bpf_prog_info, as far as perf reads it. Each array is an address, with a count named
 * nr_ARRAY.
 */
struct kernel_bpf_prog_info {
	u32 type, id;
	u8 tag[BPF_TAG_SIZE];
	u32 jited_prog_len, xlated_prog_len;
	u64 jited_prog_insns, xlated_prog_insns;
	u64 load_time;
	u32 created_by_uid, nr_map_ids;
	u64 map_ids;
	char name[BPF_OBJ_NAME_LEN];
	u32 ifindex, flags;
	u64 netns_dev, netns_ino;
	u32 nr_jited_ksyms, nr_jited_func_lens;
	u64 jited_ksyms, jited_func_lens;
	u32 btf_id, func_info_rec_size;
	u64 func_info;
	u32 nr_func_info, nr_line_info;
	u64 line_info, jited_line_info;
	u32 nr_jited_line_info, line_info_rec_size, jited_line_info_rec_size, nr_prog_tags;
	u64 prog_tags;
};

/* An item of the array func_info. */
struct kernel_bpf_func_info {
	u32 insn_off, type_id;
};
