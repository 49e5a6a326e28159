import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { defineLoop } from '../../../src/core/compute/task.ts'

const number = { name: 'number', run: (block, { values }) => (values[block] = block) }

test('memory that is used again is zero again, and arrays outlive growth', () => {
  const compute = new Compute()
  const kept = compute.copy(Int32Array, [7, 7, 7])
  compute.scratch(() => compute.allocate(Uint8Array, 1 << 20).fill(9))
  expect(compute.allocate(Uint8Array, 1 << 21).some(Boolean)).toBe(false)
  compute.run(number, 2, { values: kept })
  expect([...kept]).toEqual([0, 1, 7])
})

test('an array that other threads would not see is refused', () => {
  expect(() => new Compute().run(number, 1, { values: new Int32Array(1) })).toThrow(
    "number.values is not in the solver's memory",
  )
})

test("a block's error reaches the caller", () => {
  const failing = { name: 'failing', run: () => JSON.parse('{') }
  expect(() => new Compute().run(failing, 3, {})).toThrow(SyntaxError)
})

test('a loop visits each item once, whatever its count', () => {
  const visit = defineLoop('visit', 4, ({ visits }, start, end) => {
    for (let item = start; item < end; item++) visits[item]++
  })
  const compute = new Compute()
  for (const count of [0, 1, 4, 9]) {
    const visits = compute.allocate(Uint8Array, 12)
    compute.loop(visit, count, { visits })
    expect([...visits]).toEqual(Array.from(visits, (_, item) => Number(item < count)))
  }
})

test('no two tasks share the name that threads find them by', () => {
  const modules = import.meta.glob('../../../src/core/**/*.{tasks,wasm}.ts', { eager: true })
  const names = Object.values(modules).flatMap((module) =>
    Object.values(module).flatMap((task) => (task.run ? [task.name] : [])),
  )
  expect(names).toEqual([...new Set(names)])
  expect(names).toContain('expectation/sweep')
})

test.each([Uint8Array, Int16Array, Uint16Array, Float32Array])('long arrays of type %# are copied exactly', (Type) => {
  const compute = new Compute()
  const values = new Type(2 ** 19 + 3).map((_, at) => at * 7919)
  for (const source of [values, compute.copy(Type, values)]) {
    const target = compute.allocate(Float32Array, values.length + 1).fill(-1)
    compute.write(target.subarray(0, -1), source)
    expect(values.findIndex((value, at) => value !== target[at])).toBe(-1)
    expect(target.at(-1)).toBe(-1)
  }
})
