// What the parts of the benchmark share.
import { readFileSync } from "node:fs";
import { serve } from "../../bindings/web/support/server.js";

export const mebibyte = 1 << 20;

/**
 * Gives `use` a page in a process of its own, so that its code and memory are cold. `files` has the
 * paths of what is served, by name. The canvas is small, since it is painted without a GPU.
 */
export async function withPage(browser, files, use) {
  const read = Object.entries(files).map(([name, file]) => [name, readFileSync(file)]);
  const site = await serve({ files: Object.fromEntries(read) });
  const page = await browser.newPage({ viewport: { width: 320, height: 180 } });
  try {
    await page.goto(site.url + "test.html");
    await page.evaluate(() => {
      Object.assign(window.canvas.style, { width: "320px", height: "180px" });
      window.mustPlay = async (played) => {
        const { reason, error } = await played;
        if (reason === "failed") throw error;
      };
    });
    return await use(page);
  } finally {
    await page.close();
    site.close();
  }
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** Prints rows as they come. One that has missed its target makes the process exit 1. */
export class Table {
  constructor(title, ...columns) {
    this.widths = columns.map((column) => column.length + 3);
    console.log(`\n${title}`);
    this.row("", columns);
  }

  row(name, cells, met = true) {
    const figures = cells.map((cell, i) => String(cell).padStart(this.widths[i]));
    console.log(name.padEnd(30) + figures.join("") + (met ? "" : "   MISSED"));
    if (!met) process.exitCode = 1;
  }
}
