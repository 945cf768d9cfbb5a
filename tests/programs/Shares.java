// SPDX-License-Identifier: GPL-2.0
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Runs short methods in turn, for the CPU seconds given, and prints each one's share by its own clock. */
public class Shares {
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();
    static long state = 1;

    static long mix(long value) {
        for (long i = 0; i < 100; i++) value = value * 31 + (value >>> 7); // mix
        return value;
    }

    static void light() {
        for (int i = 0; i < 80; i++) state = mix(state); // light
    }

    static void medium() {
        for (int i = 0; i < 160; i++) state = mix(state); // medium
    }

    static void heavy() {
        for (int i = 0; i < 320; i++) state = mix(state); // heavy
    }

    static void round(long[] spent) {
        long first = CLOCK.getCurrentThreadCpuTime();
        light();
        long second = CLOCK.getCurrentThreadCpuTime();
        medium();
        long third = CLOCK.getCurrentThreadCpuTime();
        heavy(); // round
        spent[0] += second - first;
        spent[1] += third - second;
        spent[2] += CLOCK.getCurrentThreadCpuTime() - third;
    }

    /** See record_runtime in tests/shell/runtimes.sh. */
    static void awaitRecorder() throws IOException {
        if (!new File("to-recorder").exists()) return;
        try (var acks = new FileInputStream("from-recorder"); var commands = new FileOutputStream("to-recorder")) {
            commands.write("snapshot\n".getBytes());
            acks.read(new byte[16]);
        }
    }

    public static void main(String[] arguments) throws IOException {
        long[] spent = new long[3];
        awaitRecorder();
        while (spent[0] + spent[1] + spent[2] < 1e9 * Double.parseDouble(arguments[1])) round(spent);
        awaitRecorder();
        String[] names = {"light", "medium", "heavy"};
        for (int i = 0; i < 3; i++) {
            System.out.print(names[i]);
            System.out.print(' ');
            System.out.println(100.0 * spent[i] / (spent[0] + spent[1] + spent[2]));
        }
    }
}
