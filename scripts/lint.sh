#!/usr/bin/env bash
# Runs the linters on the files or folders named. With none, on everything, and then the type checks too.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

fix=false
if [[ ${1:-} == --fix ]]; then
    fix=true
    shift
fi
need git:git clang-format:clang-format clang-tidy:clang-tidy checkstyle:checkstyle shellcheck:shellcheck

c=() headers=() java=() js=() shell=() failures=()
while IFS= read -rd '' file; do
    [[ -f $file ]] || continue
    case $file in
    *.c) c+=("$file") ;;
    *.h) headers+=("$file") ;;
    *.java) java+=("$file") ;;
    *.js | *.mjs) js+=("$file") ;;
    *.sh) shell+=("$file") ;;
    *) [[ ! -x $file ]] || ! grep -qE -m1 '^#!.*sh$' "$file" || shell+=("$file") ;;
    esac
done < <(git ls-files -z --cached --others --exclude-standard --error-unmatch -- "${@:-.}")
wait $! || status=2 die "name files or folders of this checkout, relative to its root"

# check NAME COMMAND...
check() {
    local start=$SECONDS
    if "${@:2}"; then
        echo "ok    $1 ($((SECONDS - start)) s)"
    else
        echo "FAIL  $1"
        failures+=("$1")
    fi
}

clang_tidy() {
    printf '%s\0' "$@" | xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed -nE '/(error|warning):|^Error/p'
}

check_style() {
    checkstyle -c checkstyle.xml "$@" 2>&1 | sed '/^Starting audit/d; /^Audit done/d; /^\tat /d'
}

strict_build() {
    configure "$build/strict" -DREGIONSCOPE_STRICT=ON && compile "$build/strict" -k 0 all
}

if ((${#c[@]} + ${#headers[@]})); then
    ! $fix || clang-format -i "${c[@]}" "${headers[@]}"
    check clang-format clang-format --dry-run --Werror "${c[@]}" "${headers[@]}"
    check "direction of includes" scripts/layers.sh
fi
if ((${#c[@]})); then
    configure_tests
    compile "$build" build.ninja
    check clang-tidy clang_tidy "${c[@]}"
fi
((${#java[@]} == 0)) || check checkstyle check_style "${java[@]}"
((${#shell[@]} == 0)) || check shellcheck shellcheck "${shell[@]}"
if ((${#js[@]})); then
    need npm:npm
    need_node_modules
    ! $fix || node_modules/.bin/eslint --fix --quiet "${js[@]}" >/dev/null || true
    check eslint node_modules/.bin/eslint --max-warnings 0 "${js[@]}"
    check tsc node_modules/.bin/tsc -p .
fi
if (($# == 0)); then
    need_build_packages
    check "gcc and javac, warnings as errors" strict_build
fi
((${#failures[@]} == 0)) || die "lint failed: ${failures[*]}"
