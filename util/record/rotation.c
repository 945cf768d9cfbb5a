// SPDX-License-Identifier: GPL-2.0
#include "util/record/rotation.h"

#include "lib/clock.h"
#include "lib/text.h"

static bool parse_interval(const char *text, u64 *nsec)
{
	static const struct {
		const char *suffix;
		u64 seconds;
	} units[] = { { "s", 1 }, { "m", 60 }, { "h", 3600 }, { "d", 86400 } };

	array__for_each(unit, units) {
		if (text__ends_with(text, unit->suffix)) {
			char *number __free = xstrndup(text, strlen(text) - 1);

			return text__to_nsec(number, nsec) && *nsec &&
			       !__builtin_mul_overflow(*nsec, unit->seconds, nsec);
		}
	}
	return false;
}

/* A bare number could be either, and a small m means minutes. */
static bool parse_size(const char *text, u64 *bytes)
{
	return *text && strchr("BKMGbkg", text[strlen(text) - 1]) && text__to_size(text, bytes) && *bytes;
}

struct error *option__rotation(void *field, const char *arg, bool negated)
{
	struct rotation_config *config = field;
	string_vec parts __cleanup(string_vec__exit) = {};
	bool is_valid = true;

	*config = (struct rotation_config){ .is_wanted = !negated };
	text__split(arg ?: "signal", ",", &parts);
	vec__for_each(part, &parts) {
		is_valid &= text__equals(*part, "signal") || parse_interval(*part, &config->interval) ||
			    parse_size(*part, &config->size);
	}
	if (is_valid && parts.nr)
		return NULL;
	return error__new("'%s' is not 'signal', a size such as 100M, or a time such as 30s", arg);
}

struct error *option__interval(void *field, const char *arg, bool negated __maybe_unused)
{
	return parse_interval(arg, field) ? NULL : error__new("'%s' is not a time such as 30s or 5m", arg);
}

void rotation__restart(struct rotation *rotation, u64 file_size)
{
	rotation->start_time = clock__now();
	rotation->start_size = file_size;
}

int rotation__ms_to_next(const struct rotation *rotation, int limit_ms)
{
	u64 interval = rotation->config->interval, elapsed = clock__now() - rotation->start_time;

	if (!interval)
		return limit_ms;
	return elapsed >= interval ? 0 : (int)min((interval - elapsed) / NSEC_PER_MSEC + 1, (u64)limit_ms);
}

bool rotation__is_due(const struct rotation *rotation, u64 file_size)
{
	u64 size = rotation->config->size;

	return (size && file_size - rotation->start_size >= size) || !rotation__ms_to_next(rotation, 1);
}
