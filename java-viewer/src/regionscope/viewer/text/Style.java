package regionscope.viewer.text;

/** How text looks on a terminal. The colours are the terminal's own, so they suit light and dark ones alike. */
public enum Style {
    NORMAL(""), BOLD("1"), DIM("2"), INVERSE("7"),
    RED("31"), GREEN("32"), YELLOW("33"), BLUE("94"), MAGENTA("35"), CYAN("36"), ALARM("1;31");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    String paint(String plain) {
        return this == NORMAL ? plain : "\u001b[" + code + "m" + plain + "\u001b[0m";
    }
}
