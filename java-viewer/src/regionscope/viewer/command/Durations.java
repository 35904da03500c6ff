package regionscope.viewer.command;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as people type it: 500ms, 1.5s, "2 min". */
final class Durations implements ITypeConverter<Duration> {
    private static final Duration LONGEST = Duration.ofDays(365);

    @Override
    public Duration convert(String word) {
        Matcher time = Pattern.compile("(\\d*\\.?\\d+)\\s*(ms|s|sec|m|min|h|d)|0")
                .matcher(word.strip().toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            throw new TypeConversionException("'" + word + "' is not a time such as 500ms, 1.5s, 10m or 2h");
        }
        if (time.group(1) == null) {
            return Duration.ZERO;
        }
        Duration unit = switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(1);
            case "s", "sec" -> Duration.ofSeconds(1);
            case "m", "min" -> Duration.ofMinutes(1);
            case "h" -> Duration.ofHours(1);
            default -> Duration.ofDays(1);
        };
        long ms = Math.round(Double.parseDouble(time.group(1)) * unit.toMillis());
        if (ms > LONGEST.toMillis()) {
            throw new TypeConversionException("'" + word + "' is longer than a year");
        }
        return Duration.ofMillis(ms);
    }
}
