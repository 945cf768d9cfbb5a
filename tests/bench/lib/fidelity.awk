# SPDX-License-Identifier: GPL-2.0
# Compares a load with its replay. The files are the replay's output, and `script -F time,event,trace` of
# the load's recording and of the replay's. `replayer` is the pid of the replay.
# Prints the number of tasks, the two wall times in ms, by what percentage the CPU time is off in all and
# for the worst task, and the percentage of tasks that are within 5%.

function field(name, found) {
	match($0, " " name "=[0-9]+")
	found = substr($0, RSTART, RLENGTH)
	sub(/.*=/, "", found)
	return found
}

function percent_off(got, expected) {
	return 100 * (got > expected ? got - expected : expected - got) / expected
}

FNR == 1 { part++ }

# The last threads that the replay starts are those of the tasks, in the order in which it lists them.
part == 1 && /^task / {
	sub(/\), nr_events.*/, "")
	sub(/.*: */, "")
	tid[++nr_tasks] = $0
}

part == 3 && /sched_process_fork/ && field("pid") == replayer {
	thread[++nr_threads] = field("child_pid")
}

part > 1 && /sched_stat_runtime/ {
	key = part SUBSEP field("pid")
	cpu[key] += field("runtime")
	if (!(key in began))
		began[key] = $1 - field("runtime") / 1e9
	ended[key] = $1 + 0
}

function cpu_of(part, pid, key) {
	key = part SUBSEP pid
	if (!(key in began))
		return 0
	total[part] += cpu[key]
	if (!(part in first) || began[key] < first[part])
		first[part] = began[key]
	if (ended[key] > last[part])
		last[part] = ended[key]
	return cpu[key]
}

END {
	for (task = 1; task <= nr_tasks; task++) {
		recorded = cpu_of(2, tid[task])
		replayed = cpu_of(3, thread[nr_threads - nr_tasks + task])
		off = recorded ? percent_off(replayed, recorded) : 0
		worst = off > worst ? off : worst
		nr_close += off <= 5
	}
	printf "%d %.1f %.1f %.1f %.1f %.0f\n", nr_tasks, 1000 * (last[2] - first[2]), 1000 * (last[3] - first[3]),
		percent_off(total[3], total[2]), worst, 100 * nr_close / nr_tasks
}
