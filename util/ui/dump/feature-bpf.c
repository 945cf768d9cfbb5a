// SPDX-License-Identifier: GPL-2.0
/* The features that list the BPF programs which were loaded during a recording. */

#include "util/event/abi-bpf.h"
#include "util/ui/dump/feature.h"

struct stored_program {
	struct kernel_bpf_prog_info info;
	struct cursor data; /* the pointers in `info` are offsets into this */
};

/* A cursor at one item of an array. It reads zeros if the array was not recorded. */
static struct cursor stored_program__item(const struct stored_program *program, u64 array, u32 index,
					  size_t size)
{
	struct cursor in = program->data;

	cursor__skip(&in, array);
	cursor__array(&in, index, size);
	return in;
}

/* As the kernel names it, where it stands in kallsyms. */
static void stored_program__print_function(const struct stored_program *program, u32 index,
					   struct outbuf *out)
{
	const struct kernel_bpf_prog_info *info = &program->info;
	struct cursor address = stored_program__item(program, info->jited_ksyms, index, sizeof(u64));
	struct cursor size = stored_program__item(program, info->jited_func_lens, index, sizeof(u32));
	struct cursor tag = index < info->nr_prog_tags ?
				    stored_program__item(program, info->prog_tags, index, BPF_TAG_SIZE) :
				    cursor__over(info->tag, BPF_TAG_SIZE);

	outbuf__puts(out, "bpf_prog_");
	for (int i = 0; i < BPF_TAG_SIZE; i++)
		outbuf__printf(out, "%02x", cursor__u8(&tag));
	if (!index && info->name[0]) {
		outbuf__putc(out, '_');
		outbuf__escaped_bytes(out, info->name, strnlen(info->name, sizeof(info->name)));
	}
	if (index < info->nr_jited_ksyms)
		outbuf__printf(out, " addr 0x%" PRIx64 " size %u", cursor__u64(&address), cursor__u32(&size));
	outbuf__putc(out, '\n');
}

static void print_program(struct cursor *in, struct outbuf *out)
{
	u32 info_size = cursor__u32(in), data_size = cursor__u32(in);
	struct stored_program program = {};
	struct cursor info;

	cursor__skip(in, sizeof(u64)); /* which arrays are present; the others have a count of 0 */
	info = cursor__slice(in, info_size);
	cursor__copy(&info, &program.info, min(info_size, sizeof(program.info)));
	program.data = cursor__slice(in, data_size);
	if (!cursor__has_array(&program.data, program.info.nr_jited_ksyms, sizeof(u64))) {
		cursor__fail(in);
		return;
	}

	outbuf__printf(out, "# bpf_prog_info %u:", program.info.id);
	if (program.info.nr_jited_ksyms <= 1) {
		outbuf__putc(out, ' ');
		stored_program__print_function(&program, 0, out);
		return;
	}
	outbuf__putc(out, '\n');
	for (u32 i = 0; i < program.info.nr_jited_ksyms; i++) {
		outbuf__printf(out, "# \tsub_prog %u: ", i);
		stored_program__print_function(&program, i, out);
	}
}

void feature__print_bpf_programs(struct feature_view *view)
{
	u32 nr = cursor__u32(&view->in);

	if (!nr)
		outbuf__puts(view->out, "# bpf_prog_info empty\n");
	for (u64 i = 0; cursor__has_more(&view->in, i, nr); i++)
		print_program(&view->in, view->out);
}

void feature__print_btf(struct feature_view *view)
{
	struct cursor *in = &view->in;
	u32 nr = cursor__u32(in);

	if (!nr)
		outbuf__puts(view->out, "# btf info empty\n");
	for (u64 i = 0; cursor__has_more(in, i, nr); i++) {
		outbuf__printf(view->out, "# btf info of id %u\n", cursor__u32(in));
		cursor__skip(in, cursor__u32(in));
	}
}
