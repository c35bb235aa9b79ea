const overrides = JSON.parse(process.env.X ?? '{}') as Record<string, number>;
export const X = (key: string, value: number): number => overrides[key] ?? value;
