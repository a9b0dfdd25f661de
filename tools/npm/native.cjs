/** The path of the executable in this machine's package. */
module.exports = function nativeProgram() {
  const name = `@hookkit/cli-${process.platform}-${process.arch}`;
  // Windows on Arm runs the x64 build.
  const file = process.platform === "win32"
    ? "@hookkit/cli-win32-x64/hookkit.exe"
    : `${name}/hookkit`;
  try {
    return require.resolve(file);
  } catch {
    throw new Error(
      `${name} is not installed. Either optional dependencies were left out, or there is no ` +
        "build for this system: hookkit runs on macOS, Windows, and Linux with glibc (not musl).",
    );
  }
};
