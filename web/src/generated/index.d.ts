// scripts/embed.mjs writes the module. Each file is a base64 string of gzip.
export declare const files: Record<string, (() => Promise<{default: string}>) | undefined>;
