#include "lint/syntax/syntax_cache.h"

#include <pthread.h>

enum { MOST_TEXT_BYTES = 256 * 1024, MOST_CACHE_BYTES = 4 * 1024 * 1024 };

// Nothing is allocated from an analysis's arena under the lock: that can jump out of the analysis.
struct SyntaxCache {
  Arena *home;  // holds this struct
  Arena *index; // holds the map
  pthread_mutex_t lock;
  Map entries; // a document by its path, a tree by its text
  size_t bytes;
  size_t clock;
  size_t shortest;
};

typedef struct CacheEntry {
  Arena *arena;
  size_t users;
  size_t used_at;
  Str key;
  TreeParser *parse; // null for a document
  SyntaxTree tree;
  const Source *source;
  Yaml yaml;
} CacheEntry;

SyntaxCache *syntax_cache_new(size_t shortest) {
  Arena *home = arena_new();
  SyntaxCache *cache = ARENA_NEW(home, SyntaxCache);
  *cache = (SyntaxCache){
      .home = home, .index = arena_new(), .lock = PTHREAD_MUTEX_INITIALIZER, .shortest = shortest};
  return cache;
}

void syntax_cache_delete(SyntaxCache *cache) {
  pthread_mutex_destroy(&cache->lock);
  VEC_EACH (const MapEntry, entry, cache->entries.entries)
    arena_delete(((CacheEntry *)entry->value)->arena);
  arena_delete(cache->index);
  arena_delete(cache->home);
}

// Once the cache is full, the entries that have gone unused for longest make room.
static void evict(SyntaxCache *cache) {
  size_t oldest = SIZE_MAX;
  VEC_EACH (const MapEntry, each, cache->entries.entries)
    if (!((CacheEntry *)each->value)->users && ((CacheEntry *)each->value)->used_at < oldest)
      oldest = ((CacheEntry *)each->value)->used_at;
  Arena *index = arena_new();
  Map kept = {0};
  VEC_EACH (const MapEntry, each, cache->entries.entries) {
    CacheEntry *entry = each->value;
    if (entry->users || entry->used_at > oldest + (cache->clock - oldest) / 2) {
      map_put(index, &kept, entry->key, entry);
    } else {
      cache->bytes -= arena_size(entry->arena);
      arena_delete(entry->arena);
    }
  }
  arena_delete(cache->index);
  cache->index = index;
  cache->entries = kept;
}

void syntax_cache_release(Lint *lint) {
  SyntaxCache *cache = lint->trees;
  if (!lint->cache_entries.count)
    return;
  pthread_mutex_lock(&cache->lock);
  for (; lint->cache_entries.count; lint->cache_entries.count--)
    VEC_LAST(lint->cache_entries)->users--;
  if (cache->bytes >= MOST_CACHE_BYTES)
    evict(cache);
  pthread_mutex_unlock(&cache->lock);
}

// The entry that the cache holds for `key`. Where there is none, `fresh` becomes it, unless null.
static const CacheEntry *use(Lint *lint, Str key, CacheEntry *fresh, bool *has_room) {
  SyntaxCache *cache = lint->trees;
  VEC_PUSH(lint->arena, lint->cache_entries, NULL);
  pthread_mutex_lock(&cache->lock);
  CacheEntry *entry = map_get(&cache->entries, key);
  if (!entry && fresh) {
    map_put(cache->index, &cache->entries, key, entry = fresh);
    cache->bytes += arena_size(fresh->arena);
  }
  if (entry) {
    entry->users++;
    entry->used_at = ++cache->clock;
  }
  *has_room = cache->bytes < MOST_CACHE_BYTES;
  pthread_mutex_unlock(&cache->lock);
  VEC_LAST(lint->cache_entries) = entry;
  lint->cache_entries.count -= !entry;
  return entry;
}

// The entry for `key`. Otherwise null, and `*fresh` is an empty one if there is room for it.
static const CacheEntry *look_up(Lint *lint, Str key, size_t size, CacheEntry **fresh) {
  bool has_room = false;
  const CacheEntry *entry =
      lint->trees && size <= MOST_TEXT_BYTES ? use(lint, key, NULL, &has_room) : NULL;
  if (!entry && has_room) {
    Arena *arena = arena_new();
    *fresh = ARENA_NEW(arena, CacheEntry);
    **fresh = (CacheEntry){.arena = arena, .key = str_copy(arena, key)};
  }
  return entry;
}

// Another thread may have made the same entry meanwhile.
static const CacheEntry *keep(Lint *lint, CacheEntry *fresh) {
  const CacheEntry *entry = use(lint, fresh->key, fresh, &(bool){0});
  if (entry != fresh)
    arena_delete(fresh->arena);
  return entry;
}

SyntaxTree syntax_cache_tree(Lint *lint, TreeParser *parse, const Masked *script) {
  Span span = script->word.span;
  CacheEntry *fresh = NULL;
  const CacheEntry *entry = map_get(&lint->parsed, script->text);
  // Other files may call or copy the script, and an edit leaves most scripts as they were.
  if (!entry && lint->trees && script->text.len >= lint->trees->shortest)
    entry = look_up(lint, script->text, script->text.len, &fresh);
  if (entry && entry->parse == parse)
    return entry->tree;
  CacheEntry own = {.key = script->text, .parse = parse};
  own.tree =
      fresh ? parse(lint, fresh->arena, fresh->key, span) : parse(lint, lint->arena, own.key, span);
  if (fresh && own.tree.root) {
    fresh->parse = parse;
    fresh->tree = own.tree;
    entry = keep(lint, fresh);
    own.tree = entry->parse == parse ? entry->tree : parse(lint, lint->arena, own.key, span);
  } else if (fresh) {
    arena_delete(fresh->arena);
  }
  map_put(lint->arena, &lint->parsed, own.key, ARENA_CLONE(lint->arena, own));
  return own.tree;
}

const Yaml *syntax_cache_yaml(Lint *lint, const Source *source) {
  CacheEntry *fresh = NULL;
  const CacheEntry *entry = look_up(lint, str_from(source->path), source->text.len, &fresh);
  if (fresh) {
    fresh->source = source_new(fresh->arena, fresh->key.data, source_bytes(fresh->arena, source));
    fresh->yaml = yaml_parse_source(fresh->arena, fresh->source);
    // Indexes its lines now, so that threads only ever read it.
    source_line_count(fresh->source);
    entry = keep(lint, fresh);
  }
  bool is_current = entry && entry->source && entry->source->has_bom == source->has_bom &&
                    str_equals(entry->source->text, source->text);
  return is_current ? &entry->yaml : NULL;
}
