// SPDX-License-Identifier: GPL-2.0
/* The fields brstackinsn, brstackinsnlen and brstackdisasm: every instruction on the way to a sample. */
#include "lib/file.h"
#include "util/hist/branch-stats.h"
#include "util/ui/script/line.h"

#define TEXT_WIDTH 30

struct branch_path {
	const struct line *line;
	const struct symbol *symbol; /* that was named last */
	u64 cycles;
};

static u32 branch_path__location(const struct branch_path *path, u64 address)
{
	const struct resolved_sample *resolved = path->line->resolved;

	return frames__frame(resolved->frames, resolved_sample__frame_at(resolved, address))->location;
}

static void branch_path__print_line(const struct branch_path *path, u64 address, const char *before,
				    const char *after)
{
	const struct source_chain *source =
		path->line->layout->fields & FIELD(SRCLINE) ?
			frames__source(path->line->resolved->frames, branch_path__location(path, address),
				       DETAIL_LINES) :
			NULL;

	if (source && source->at->file)
		outbuf__printf(path->line->out, "%s%s:%u%s", before, path__basename(source->at->file),
			       source->at->line, after);
}

static void branch_path__name_function(struct branch_path *path, u64 address)
{
	struct frames *frames = path->line->resolved->frames;
	u32 location = branch_path__location(path, address);
	const struct symbol *symbol = frames__symbol(frames, location);
	struct outbuf *out = path->line->out;

	if (symbol && symbol != path->symbol) {
		u64 offset = frames__location(frames, location)->offset - symbol->start;

		outbuf__printf(out, "\t%s%s%.0" PRIu64 ":", symbol->name, offset ? "+" : "", offset);
		branch_path__print_line(path, address, "\t", "");
		outbuf__putc(out, '\n');
	}
	path->symbol = symbol;
}

/* Starts an instruction's line, and returns its size: 0 if its code is not to be had. */
static u32 branch_path__print_instruction(const struct branch_path *path, u64 address, bool is_branch)
{
	const struct line *line = path->line;
	const struct sampled_instruction *instruction =
		sampled_instructions__at(&line->printer->instructions, line->resolved,
					 resolved_sample__frame_at(line->resolved, address));
	struct outbuf *out = line->out;
	u64 start;

	outbuf__printf(out, "\t%016" PRIx64 "\t", address);
	start = outbuf__position(out);
	if (!instruction->size) {
		outbuf__puts(out, "[unknown]");
	} else if (line->layout->fields & FIELD(BRSTACKDISASM)) {
		outbuf__puts(out, instruction->text);
	} else {
		outbuf__puts(out, "insn: ");
		for (u32 i = 0; i < instruction->size; i++)
			outbuf__printf(out, "%02x ", instruction->bytes[i]);
	}
	if (is_branch)
		outbuf__repeat(out, ' ', TEXT_WIDTH - (s64)(outbuf__position(out) - start));
	if (line->layout->fields & FIELD(BRSTACKINSNLEN))
		outbuf__printf(out, "\tilen: %u", instruction->size);
	return instruction->size;
}

/* `nr_instructions` is that of the block that it ends, or 0 if that is not known. */
static void branch_path__print_branch(struct branch_path *path, const struct perf_branch_entry *entry,
				      u64 nr_instructions)
{
	struct outbuf *out = path->line->out;

	branch_path__print_instruction(path, entry->from, true);
	outbuf__putc(out, '\t');
	branch_path__print_line(path, entry->from, " srcline: ", "\t");
	outbuf__printf(out, "#%s%s%s%s", entry->predicted ? " PRED" : "", entry->mispred ? " MISPRED" : "",
		       entry->in_tx ? " INTX" : "", entry->abort ? " ABORT" : "");
	path->cycles += entry->cycles;
	if (entry->cycles)
		outbuf__printf(out, " %u cycles [%" PRIu64 "]", (unsigned int)entry->cycles, path->cycles);
	if (entry->cycles && nr_instructions)
		outbuf__printf(out, " %.2f IPC", (double)nr_instructions / entry->cycles);
	outbuf__putc(out, '\n');
}

/*
 * Prints the instructions before `end`, and returns their number with that one; or 0 if they do not lead
 * there.
 */
static u64 branch_path__walk(struct branch_path *path, u64 address, u64 end)
{
	struct outbuf *out = path->line->out;
	u64 nr = 1;

	if (end - address > MAX_BLOCK_SIZE) {
		outbuf__printf(out,
			       "\t... the branches from %" PRIx64 " to %" PRIx64 " were not recorded ...\n",
			       address, end);
		return 0;
	}
	branch_path__name_function(path, address);
	for (u32 size = 1; size && address < end; address += size, nr++) {
		size = branch_path__print_instruction(path, address, false);
		outbuf__putc(out, '\n');
	}
	if (address > end)
		outbuf__puts(out, "\tmismatch of LBR data and executable\n");
	return address == end ? nr : 0;
}

void line__print_branch_path(const struct line *line)
{
	const struct sample_branches *branches = &line->sample->branches;
	u32 nr = line->layout->max_blocks ? min(branches->nr, (u64)line->layout->max_blocks + 1) :
					    branches->nr;
	struct branch_path path = { line };
	u64 next = 0;

	if (!nr)
		return;
	outbuf__putc(line->out, '\n');
	for (u32 i = nr; i--;) {
		struct perf_branch_entry entry = sample_branches__entry(branches, i);
		u64 nr_instructions = next ? branch_path__walk(&path, next, entry.from) : 0;

		branch_path__name_function(&path, entry.from);
		branch_path__print_branch(&path, &entry, nr_instructions);
		next = entry.to;
	}

	/* A precise sample of a branch has that branch as its newest record. */
	if (line->sample->ip != sample_branches__entry(branches, 0).from &&
	    branch_path__walk(&path, next, line->sample->ip)) {
		branch_path__print_instruction(&path, line->sample->ip, false);
		outbuf__putc(line->out, '\n');
	}
}

void line__print_ipc(const struct line *line)
{
	const struct traced *traced = line->resolved->traced;
	u64 hundredths = traced && traced->nr_cycles ? traced->nr_instructions * 100 / traced->nr_cycles : 0;

	if (traced && traced->nr_cycles)
		outbuf__printf(line->out, " \t IPC: %" PRIu64 ".%02" PRIu64 " (%" PRIu64 "/%" PRIu64 ") ",
			       hundredths / 100, hundredths % 100, traced->nr_instructions,
			       traced->nr_cycles);
}
