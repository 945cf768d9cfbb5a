// SPDX-License-Identifier: GPL-2.0
/* The integer expressions of print formats. */
#include <traceevent/event-parse.h>

#include "lib/text.h"
#include "util/data/print-format/steps.h"

static u64 event_printer__decline(struct event_printer *printer)
{
	printer->declines = true;
	return 0;
}

static u64 print_term__element(const struct print_term *term, struct event_printer *printer)
{
	u64 index = print_term__evaluate(term->left, printer);

	if (index >= (printer->size - term->offset) / term->size)
		return event_printer__decline(printer);
	return load_number(printer->data + term->offset + index * term->size, term->size);
}

u64 print_term__calculate(const struct print_term *term, struct event_printer *printer)
{
	u64 left, right;

	if (term->kind == TERM_ELEMENT)
		return print_term__element(term, printer);
	if (term->kind == TERM_CHOICE)
		return print_term__evaluate(
			print_term__evaluate(term->condition, printer) ? term->left : term->right, printer);

	left = print_term__evaluate(term->left, printer);
	right = print_term__evaluate(term->right, printer);
	switch (term->kind) {
	case TERM_NOT:
		return !right;
	case TERM_COMPLEMENT:
		return ~right;
	case TERM_AND:
		return left && right;
	case TERM_OR:
		return left || right;
	case TERM_BIT_AND:
		return left & right;
	case TERM_BIT_OR:
		return left | right;
	case TERM_SHIFT_LEFT:
		return right < 64 ? left << right : event_printer__decline(printer);
	case TERM_SHIFT_RIGHT:
		return right < 64 ? left >> right : event_printer__decline(printer);
	case TERM_EQUAL:
		return left == right;
	case TERM_NOT_EQUAL:
		return left != right;
	case TERM_LESS:
		return left < right;
	case TERM_LESS_OR_EQUAL:
		return left <= right;
	case TERM_GREATER:
		return left > right;
	case TERM_GREATER_OR_EQUAL:
		return left >= right;
	case TERM_ADD:
		return left + right;
	case TERM_SUBTRACT:
		return left - right;
	case TERM_MULTIPLY:
		return left * right;
	case TERM_DIVIDE:
		return right ? left / right : event_printer__decline(printer);
	case TERM_REMAINDER:
		return right ? left % right : event_printer__decline(printer);
	default:
		return event_printer__decline(printer);
	}
}

static const struct print_term *print_term__new(struct format_compiler *compiler, struct print_term term)
{
	return arena__memdup(&compiler->format->arena, &term, sizeof(term));
}

static const struct print_term *print_term__new_constant(struct format_compiler *compiler, u64 constant)
{
	return print_term__new(compiler, (struct print_term){ .kind = TERM_CONSTANT, .constant = constant });
}

static const struct print_term *print_term__new_operation(struct format_compiler *compiler,
							  enum term_kind kind, const struct print_term *left,
							  const struct print_term *right)
{
	struct print_term term = { .kind = kind, .left = left, .right = right };
	struct event_printer no_event = {};
	u64 folded;

	if (!left || !right)
		return NULL;
	if (left->kind != TERM_CONSTANT || right->kind != TERM_CONSTANT)
		return print_term__new(compiler, term);
	folded = print_term__calculate(&term, &no_event);
	return no_event.declines ? print_term__new(compiler, term) :
				   print_term__new_constant(compiler, folded);
}

static bool is_size_of_integer(u32 size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static const struct print_term *print_term__new_field(struct format_compiler *compiler,
						      const struct tep_format_field *field)
{
	if (!field)
		return NULL;
	if (!is_size_of_integer(field->size))
		return print_term__new_constant(compiler, 0);
	return print_term__new(
		compiler,
		(struct print_term){ .kind = TERM_FIELD, .offset = field->offset, .size = field->size });
}

/*
 * A cast only cuts bits off, whatever the type's sign, and only if the library knows the type by this name.
 */
static const struct print_term *print_term__compile_cast(struct format_compiler *compiler,
							 const struct tep_print_arg_typecast *cast)
{
	static const struct {
		const char *name;
		u64 mask;
	} narrow_types[] = {
		{ "u8", UINT8_MAX },	 { "s8", UINT8_MAX },
		{ "char", UINT8_MAX },	 { "unsigned char", UINT8_MAX },
		{ "u16", UINT16_MAX },	 { "s16", UINT16_MAX },
		{ "short", UINT16_MAX }, { "unsigned short", UINT16_MAX },
		{ "u32", UINT32_MAX },	 { "s32", UINT32_MAX },
		{ "int", UINT32_MAX },	 { "unsigned int", UINT32_MAX },
	};
	const struct print_term *operand = print_term__compile(compiler, cast->item);

	array__for_each(type, narrow_types) {
		if (cast->type && text__equals(cast->type, type->name))
			return print_term__new_operation(compiler, TERM_BIT_AND, operand,
							 print_term__new_constant(compiler, type->mask));
	}
	return operand;
}

static const struct print_term *print_term__compile_element(struct format_compiler *compiler,
							    const struct tep_print_arg_op *op)
{
	const struct print_term *index = print_term__compile(compiler, op->right);
	const struct tep_format_field *array =
		op->left->type == TEP_PRINT_FIELD ? format_compiler__field(compiler, op->left->field.name) :
						    NULL;

	if (!index || !array || !is_size_of_integer(array->elementsize))
		return NULL;
	return print_term__new(compiler, (struct print_term){ .kind = TERM_ELEMENT,
							      .offset = array->offset,
							      .size = array->elementsize,
							      .left = index });
}

/* The library's tree for "a ? b : c" is that of "a ? (b : c)". */
static const struct print_term *print_term__compile_choice(struct format_compiler *compiler,
							   const struct tep_print_arg_op *op)
{
	struct print_term term = { .kind = TERM_CHOICE };

	if (op->right->type != TEP_PRINT_OP)
		return NULL;
	term.condition = print_term__compile(compiler, op->left);
	term.left = print_term__compile(compiler, op->right->op.left);
	term.right = print_term__compile(compiler, op->right->op.right);
	if (!term.condition || !term.left || !term.right)
		return NULL;
	if (term.condition->kind == TERM_CONSTANT)
		return term.condition->constant ? term.left : term.right;
	return print_term__new(compiler, term);
}

static const struct print_term *print_term__compile_operator(struct format_compiler *compiler,
							     const struct tep_print_arg_op *op)
{
	static const char *const operators[] = {
		[TERM_NOT] = "!",	  [TERM_COMPLEMENT] = "~",
		[TERM_AND] = "&&",	  [TERM_OR] = "||",
		[TERM_BIT_AND] = "&",	  [TERM_BIT_OR] = "|",
		[TERM_SHIFT_LEFT] = "<<", [TERM_SHIFT_RIGHT] = ">>",
		[TERM_EQUAL] = "==",	  [TERM_NOT_EQUAL] = "!=",
		[TERM_LESS] = "<",	  [TERM_LESS_OR_EQUAL] = "<=",
		[TERM_GREATER] = ">",	  [TERM_GREATER_OR_EQUAL] = ">=",
		[TERM_ADD] = "+",	  [TERM_SUBTRACT] = "-",
		[TERM_MULTIPLY] = "*",	  [TERM_DIVIDE] = "/",
		[TERM_REMAINDER] = "%",
	};

	if (!op->op || !op->left || !op->right)
		return NULL;
	if (text__equals(op->op, "["))
		return print_term__compile_element(compiler, op);
	if (text__equals(op->op, "?"))
		return print_term__compile_choice(compiler, op);
	for (enum term_kind kind = TERM_NOT; kind < ARRAY_SIZE(operators); kind++) {
		if (text__equals(op->op, operators[kind]))
			return print_term__new_operation(compiler, kind,
							 print_term__compile(compiler, op->left),
							 print_term__compile(compiler, op->right));
	}
	return NULL;
}

const struct print_term *print_term__compile(struct format_compiler *compiler,
					     const struct tep_print_arg *arg)
{
	if (!arg)
		return NULL;

	switch (arg->type) {
	case TEP_PRINT_NULL: /* the left side of a unary operator */
		return print_term__new_constant(compiler, 0);
	case TEP_PRINT_ATOM: /* the name of a constant that the kernel did not expand counts as 0 */
		return arg->atom.atom ?
			       print_term__new_constant(compiler, strtoull(arg->atom.atom, NULL, 0)) :
			       NULL;
	case TEP_PRINT_FIELD:
		return print_term__new_field(compiler, format_compiler__field(compiler, arg->field.name));
	case TEP_PRINT_DYNAMIC_ARRAY_LEN:
		return print_term__new_operation(compiler, TERM_SHIFT_RIGHT,
						 print_term__new_field(compiler, arg->dynarray.field),
						 print_term__new_constant(compiler, 16));
	case TEP_PRINT_TYPE:
		return print_term__compile_cast(compiler, &arg->typecast);
	case TEP_PRINT_OP:
		return print_term__compile_operator(compiler, &arg->op);
	default:
		return NULL;
	}
}
