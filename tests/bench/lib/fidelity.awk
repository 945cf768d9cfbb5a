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

# The replay starts its threads in the order in which it lists the tasks.
part == 1 && /^task / {
	sub(/\), nr_events.*/, "")
	sub(/.*: */, "")
	task_of[2, $0] = ++nr_tasks
}

part == 3 && /sched_process_fork/ && field("pid") == replayer {
	task_of[3, field("child_pid")] = ++nr_threads
}

part > 1 && /sched_stat_runtime/ && (part, field("pid")) in task_of {
	cpu[part, task_of[part, field("pid")]] += field("runtime")
	total[part] += field("runtime")
	if (!(part in first))
		first[part] = $1 - field("runtime") / 1e9
	last[part] = $1 + 0
}

END {
	for (task = 1; task <= nr_tasks; task++) {
		off = cpu[2, task] ? percent_off(cpu[3, task], cpu[2, task]) : 0
		worst = off > worst ? off : worst
		nr_close += off <= 5
	}
	printf "%d %.1f %.1f %.1f %.1f %.0f\n", nr_tasks, 1000 * (last[2] - first[2]), 1000 * (last[3] - first[3]),
		percent_off(total[3], total[2]), worst, 100 * nr_close / nr_tasks
}
