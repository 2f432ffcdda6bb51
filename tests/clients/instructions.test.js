import assert from "node:assert/strict";
import { test } from "node:test";

import instructions from "osrm-text-instructions";

import { HELSINKI_PBF, startServer } from "./server.js";

test("osrm-text-instructions compiles every step of 200 routes per profile", async (context) => {
  const profiles = ["car", "bike", "foot"];
  const { url, stop } = await startServer(HELSINKI_PBF, profiles);
  context.after(stop);
  let seed = 1;
  const nextRandom = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const generatePoint = () => `${24.936 + nextRandom() * 0.017},${60.165 + nextRandom() * 0.013}`;

  const [compiler, maneuverTypes] = [instructions("v5"), new Set()];
  for (const profile of profiles) {
    for (let routeCount = 0; routeCount < 200;) {
      const response = await (
        await fetch(`${url}/route/v1/${profile}/${generatePoint()};${generatePoint()}?steps=true`)
      ).json();
      if (response.code === "NoRoute") continue;
      routeCount++;
      for (const step of response.routes[0].legs[0].steps) {
        const { type } = step.maneuver;
        const instruction = compiler.compile("en", step, { legIndex: 0, legCount: 1 });
        assert.match(instruction, /^[A-Z][^{}]+$/);
        assert.doesNotMatch(instruction, /undefined|null|NaN/);
        assert.ok(
          type === "arrive" || instruction.includes(step.name) || step.destinations,
          instruction,
        );
        maneuverTypes.add(type);
      }
    }
  }
  for (const type of ["turn", "new name", "continue", "end of road", "fork", "notification"]) {
    assert.ok(maneuverTypes.has(type), type);
  }
});
