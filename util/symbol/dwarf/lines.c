// SPDX-License-Identifier: GPL-2.0
#include "util/symbol/dwarf/lines.h"

#define ROWS_PER_STRETCH 32

enum line_event { LINE_NOTHING, LINE_ROW, LINE_END_OF_SEQUENCE, LINE_END_OF_PROGRAM };

struct line_machine {
	const struct line_header *header;
	struct cursor in;
	struct line_row row;
	u32 column;
	bool is_no_statement, ends_prologue;
};

static const struct line_row first_row = { .file = 1, .line = 1 };

static inline void line_machine__advance(struct line_machine *machine, u64 instructions)
{
	machine->row.address += instructions * machine->header->instruction_size;
}

static inline enum line_event line_machine__run_extended(struct line_machine *machine)
{
	struct cursor in = cursor__slice(&machine->in, leb128__unsigned(&machine->in));
	u8 opcode = cursor__u8(&in);

	if (opcode == DW_LNE_set_address)
		machine->row.address = encoding__integer(&in, cursor__left(&in));
	return opcode == DW_LNE_end_sequence ? LINE_END_OF_SEQUENCE : LINE_NOTHING;
}

static inline enum line_event line_machine__run_opcode(struct line_machine *machine, u8 opcode)
{
	const struct line_header *header = machine->header;
	struct cursor *in = &machine->in;

	if (opcode >= header->opcode_base) {
		u8 special = opcode - header->opcode_base;

		line_machine__advance(machine, special / header->line_range);
		machine->row.line += header->line_base + special % header->line_range;
		return LINE_ROW;
	}
	switch (opcode) {
	case 0:
		return line_machine__run_extended(machine);
	case DW_LNS_copy:
		return LINE_ROW;
	case DW_LNS_advance_pc:
		line_machine__advance(machine, leb128__unsigned(in));
		break;
	case DW_LNS_advance_line:
		machine->row.line += leb128__signed(in);
		break;
	case DW_LNS_set_file:
		machine->row.file = leb128__unsigned(in);
		break;
	case DW_LNS_set_column:
		machine->column = leb128__unsigned(in);
		break;
	case DW_LNS_negate_stmt:
		machine->is_no_statement ^= true;
		break;
	case DW_LNS_set_prologue_end:
		machine->ends_prologue = true;
		break;
	case DW_LNS_const_add_pc:
		line_machine__advance(machine, (UINT8_MAX - header->opcode_base) / header->line_range);
		break;
	case DW_LNS_fixed_advance_pc:
		machine->row.address += cursor__u16(in);
		break;
	default:
		for (u8 left = header->operand_counts[opcode - 1]; left; left--)
			leb128__unsigned(in);
	}
	return LINE_NOTHING;
}

static enum line_event line_machine__next_row(struct line_machine *machine)
{
	while (cursor__left(&machine->in)) {
		enum line_event event = line_machine__run_opcode(machine, *machine->in.next++);

		if (event != LINE_NOTHING) {
			machine->row.next_opcode = machine->in.next;
			return event;
		}
	}
	return LINE_END_OF_PROGRAM;
}

/* Notes the stretches of the sequence whose first row the machine has just made. */
static void line_table__read_sequence(struct line_table *table, struct line_machine *machine)
{
	bool is_kept = debug_context__has_code_at(table->header.unit->context, machine->row.address);

	for (enum line_event event = LINE_ROW; event == LINE_ROW;) {
		struct line_row first = machine->row;

		for (int i = 0; i < ROWS_PER_STRETCH && event == LINE_ROW; i++)
			event = line_machine__next_row(machine);
		if (is_kept) {
			span_map__add(&table->stretch_map, first.address, machine->row.address,
				      table->stretches.nr);
			vec__push(&table->stretches, first);
		}
	}
}

void line_table__init(struct line_table *table, const struct unit *unit)
{
	*table = (struct line_table){};
	line_header__init(&table->header, unit);
}

static void line_table__read(struct line_table *table)
{
	struct line_machine machine = { .header = &table->header };

	table->is_read = true;
	if (!line_header__read(&table->header))
		return;

	for (machine.in = table->header.program; cursor__left(&machine.in);) {
		machine.row = first_row;
		if (line_machine__next_row(&machine) == LINE_ROW)
			line_table__read_sequence(table, &machine);
	}
	span_map__finish(&table->stretch_map);
	if (machine.in.overrun)
		debug_context__fail(table->header.unit->context);
}

void line_table__exit(struct line_table *table)
{
	line_header__exit(&table->header);
	vec__exit(&table->stretches);
	span_map__exit(&table->stretch_map);
}

bool line_table__find(struct line_table *table, u64 address, struct line_row *row)
{
	struct line_machine machine = { .header = &table->header };
	u64 nth;

	if (!table->is_read)
		line_table__read(table);
	if (!span_map__find(&table->stretch_map, address, &nth))
		return false;
	machine.in = table->header.program;
	machine.row = table->stretches.at[nth];
	machine.in.next = machine.row.next_opcode;

	/* Of several rows at one address, the last describes the instruction. */
	do
		*row = machine.row;
	while (line_machine__next_row(&machine) == LINE_ROW && machine.row.address <= address);
	return true;
}

void line_header__list_statements(const struct line_header *header, statement_vec *statements)
{
	for (struct cursor in = header->program; cursor__left(&in);) {
		struct line_machine machine = { .header = header, .in = in, .row = first_row };
		enum line_event event = line_machine__next_row(&machine);
		bool is_kept = debug_context__has_code_at(header->unit->context, machine.row.address);

		for (; event == LINE_ROW; event = line_machine__next_row(&machine)) {
			if (is_kept && !machine.is_no_statement)
				vec__push(statements,
					  (struct statement){ machine.row.address, machine.row.file,
							      machine.row.line, machine.column,
							      machine.ends_prologue });
			machine.ends_prologue = false;
		}
		in = machine.in;
	}
}
