import { killInstalls } from "../rig/install.ts";
import { createWorld } from "../rig/world.ts";

Deno.test("200 times kill -9 during install leave whole settings", async () => {
  using world = createWorld();
  await killInstalls(world, 200);
});
