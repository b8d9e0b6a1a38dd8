# Sourced from the repository's root. Puts the Python and Node tools, and plenum, on PATH.
# shellcheck shell=bash
target=${CARGO_TARGET_DIR:-$PWD/target}
venv=$target/interop-venv

if [ ! -x "$venv/bin/uv" ]; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check uv==0.14.0
fi
"$venv/bin/uv" pip install --quiet --python "$venv" --requirements tests/interop/requirements.txt --editable sdk/python
for project in sdk/typescript tests/interop examples; do
  npm ci --prefix "$project" --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error
done

if [ -n "${PLENUM_BIN:-}" ]; then
  ln -sf "$(realpath "$PLENUM_BIN")" "$venv/bin/plenum"
else
  # With the features that the tests use, so that after `cargo test --workspace` there is nothing to build.
  cargo test --workspace --no-run --quiet
  ln -sf "$target/debug/plenum" "$venv/bin/plenum"
fi
export PATH=$venv/bin:$PWD/tests/interop/node_modules/.bin:$PATH
# uv compiles nothing, so with this set every process that the tests start would compile its libraries anew.
unset PYTHONDONTWRITEBYTECODE
