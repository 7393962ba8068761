import * as z from 'zod/mini';
import { layerSchema } from './settings.ts';

function keysOf(schema: z.core.$ZodType, path: string[]): [string, string][] {
  if (schema instanceof z.ZodMiniOptional || schema instanceof z.ZodMiniNullable) {
    return keysOf(schema.def.innerType, path);
  }
  if (schema instanceof z.ZodMiniObject) {
    return Object.entries(schema.shape).flatMap(([key, inner]) => keysOf(inner, [...path, key]));
  }
  return [[path.join('.'), schema._zod.def.type]];
}

/** Every dotted key, with zod's name for its type. */
export const SETTING_TYPES: ReadonlyMap<string, string> = new Map(keysOf(layerSchema, []));

/** A settings file is a layer that may also point an editor to its schema. */
export const settingsFileSchema = z.extend(layerSchema, { $schema: z.optional(z.string()) });
