// SPDX-License-Identifier: GPL-2.0
#include "util/auxtrace/itrace.h"

#include <ctype.h>
#include <errno.h>

#include "lib/text.h"

#define DEFAULT_PERIOD_NS (100 * NSEC_PER_USEC)
#define DEFAULT_CALLCHAIN_SIZE 16
#define DEFAULT_LAST_BRANCHES 64
#define MAX_ENTRIES 1024

/* In the order of enum itrace_kind. */
static const char kind_letters[] = "ibcrxwpe";
static const char lacking_letters[] = "yoIdGLqAfmtaMT";

/* Leaves `value` alone if no number comes next. */
static struct error *take_number(const char **text, u64 *value)
{
	char *end;

	if (!isdigit((u8)(**text)))
		return NULL;
	errno = 0;
	*value = strtoull(*text, &end, 10);
	*text = end;
	return errno ? error__new("a number is too large") : NULL;
}

static struct error *take_size(const char **text, u32 fallback, u32 *size)
{
	u64 value = fallback;

	TRY(take_number(text, &value));
	if (!value || value > MAX_ENTRIES)
		return error__new("the sizes after g and l run from 1 to %d", MAX_ENTRIES);
	*size = value;
	return NULL;
}

static struct error *itrace__take_period(struct itrace *itrace, const char **text)
{
	static const struct {
		const char *suffix;
		enum period_unit unit;
		u64 factor;
	} units[] = {
		{ "ns", PERIOD_NANOSECONDS, 1 },
		{ "us", PERIOD_NANOSECONDS, NSEC_PER_USEC },
		{ "ms", PERIOD_NANOSECONDS, NSEC_PER_MSEC },
		{ "t", PERIOD_TICKS, 1 },
		{ "i", PERIOD_INSTRUCTIONS, 1 },
		{ "", PERIOD_NANOSECONDS, 1 },
	};
	typeof(&units[0]) unit = units;

	if (!isdigit((u8)(**text)))
		return NULL;
	TRY(take_number(text, &itrace->period));
	while (!text__starts_with(*text, unit->suffix))
		unit++;
	*text += strlen(unit->suffix);
	if (__builtin_mul_overflow(itrace->period, unit->factor, &itrace->period) || itrace->period > BIT(48))
		return error__new("the period is too long");
	itrace->unit = itrace->period ? unit->unit : PERIOD_INSTRUCTIONS;
	itrace->period = itrace->period ?: 1;
	return NULL;
}

static struct error *itrace__take_error_flags(struct itrace *itrace, const char **text)
{
	for (; **text == '-' || **text == '+'; *text += 2) {
		if ((*text)[1] != 'o' && (*text)[1] != 'l')
			return error__new("the flags after e are -o and -l");
		*((*text)[1] == 'o' ? &itrace->hides_overflows : &itrace->hides_losses) = **text == '-';
	}
	return NULL;
}

static struct error *itrace__take_letter(struct itrace *itrace, const char **text)
{
	char letter = *(*text)++;
	const char *kind = strchr(kind_letters, letter);

	if (kind)
		itrace->kinds |= BIT(kind - kind_letters);
	switch (letter) {
	case 'i':
		return itrace__take_period(itrace, text);
	case 'e':
		return itrace__take_error_flags(itrace, text);
	case 'g':
		return take_size(text, DEFAULT_CALLCHAIN_SIZE, &itrace->callchain_size);
	case 'l':
		return take_size(text, DEFAULT_LAST_BRANCHES, &itrace->nr_last_branches);
	case 's':
		return isdigit((u8)(**text)) ? take_number(text, &itrace->nr_skipped) :
					       error__new("s needs the number of events to skip");
	case 'Z':
		itrace->ignores_time = true;
		return NULL;
	default:
		if (kind || letter == ',' || letter == ' ')
			return NULL;
		return error__hint(error__new("the letter '%c' is %s", isprint((u8)letter) ? letter : '?',
					      strchr(lacking_letters, letter) ? "not supported" : "unknown"),
				   "The letters are i, b, c, r, x, w, p, e, g, l, s and Z.");
	}
}

struct error *option__itrace(void *field, const char *arg, bool negated)
{
	struct itrace *itrace = field;

	itrace->decodes = negated ? TRISTATE_OFF : TRISTATE_ON;
	while (arg && *arg)
		TRY(itrace__take_letter(itrace, &arg));
	return NULL;
}

void itrace__apply_defaults(struct itrace *itrace)
{
	if (!itrace->kinds) {
		itrace->kinds = ITRACE_INSTRUCTIONS | ITRACE_TRANSACTIONS | ITRACE_ERRORS;
		itrace->callchain_size = itrace->callchain_size ?: DEFAULT_CALLCHAIN_SIZE;
	}
	itrace->period = itrace->period ?: DEFAULT_PERIOD_NS;
}
