package regionscope.viewer.command;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time as people type it: 500ms, 1.5s, "2 minutes", 1h30m. */
final class Durations implements ITypeConverter<Duration> {
    private static final Duration LONGEST = Duration.ofDays(365);

    @Override
    public Duration convert(String word) {
        String text = word.strip().toLowerCase(Locale.ROOT);
        if ("0".equals(text)) {
            return Duration.ZERO;
        }
        Matcher term = Pattern.compile("(\\d*\\.?\\d+)\\s*([a-z]+)\\s*").matcher(text);
        double ms = 0;
        do {
            if (!term.lookingAt()) {
                throw notATime(word);
            }
            ms += Double.parseDouble(term.group(1)) * unit(term.group(2), word).toMillis();
        } while (term.region(term.end(), text.length()).regionStart() < text.length());
        if (ms > LONGEST.toMillis()) {
            throw new TypeConversionException("'" + word + "' is longer than a year");
        }
        return Duration.ofMillis(Math.round(ms));
    }

    private static Duration unit(String name, String word) {
        return switch (name) {
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> Duration.ofMillis(1);
            case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
            case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
            case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
            case "d", "day", "days" -> Duration.ofDays(1);
            default -> throw notATime(word);
        };
    }

    private static TypeConversionException notATime(String word) {
        return new TypeConversionException("'" + word + "' is not a time such as 500ms, 1.5s, 10m or 1h30m");
    }
}
