// Runs the benchmarks that are named, or all of them.
const ALL = ["hook", "own", "hosts", "step", "scale", "usage", "truncate", "secrets", "library"];

for (const name of Deno.args.length > 0 ? Deno.args : ALL) {
  console.log(`\n${name}`);
  await import(`./${name}.ts`);
}
