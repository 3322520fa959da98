/** The dot product of `query` with each row of the pages. Four rows at a time keep the processor busy. */
export function scanPages(query: Float32Array, pages: Float32Array[]): Float32Array[] {
  const width = query.length;
  return pages.map((page) => {
    const products = new Float32Array(page.length / width);
    for (let row = 0; row < products.length; row += 4) {
      let a = 0, b = 0, c = 0, d = 0;
      const first = row * width, second = first + width, third = second + width, fourth = third + width;
      for (let at = 0; at < width; at++) {
        const weight = query[at];
        a += weight * page[first + at];
        b += weight * page[second + at];
        c += weight * page[third + at];
        d += weight * page[fourth + at];
      }
      products[row] = a;
      products[row + 1] = b;
      products[row + 2] = c;
      products[row + 3] = d;
    }
    return products;
  });
}
