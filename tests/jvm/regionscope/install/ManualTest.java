package regionscope.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import regionscope.support.Build;

/** The README, the changelog and the pages under docs/ hang together. */
class ManualTest {
    private static final Path README = Build.SOURCE.resolve("README.md");
    private static final Pattern LINK = Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)");

    @Test
    void everyLinkLeadsToAFileAndAHeading() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(README, Build.SOURCE.resolve("CHANGELOG.md")));
        pages.addAll(docs());
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target) || !link.group(2).isEmpty() && !anchors(target).contains(link.group(2))) {
                    broken.add(page.getFileName() + ": " + link.group(1) + "#" + link.group(2));
                }
            }
        }
        assertEquals(List.of(), broken);
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        String readme = prose(README);
        docs().forEach(page -> assertTrue(readme.contains("(docs/" + page.getFileName() + ")"), page::toString));
    }

    private static List<Path> docs() throws IOException {
        try (Stream<Path> files = Files.list(Build.SOURCE.resolve("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).sorted().toList();
        }
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    /** As GitHub makes them of the headings. */
    private static List<String> anchors(Path page) throws IOException {
        return prose(page).lines().filter(line -> line.matches("#+ .*")).map(line -> line.replaceFirst("#+ ", "")
                .toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-')).toList();
    }
}
