// Grows, shares and frees a store. Tables, pages and blocks each count who points at them.
#include "core/world/store.h"

#include "core/base/memory.h"

// The cache line before each block.
typedef struct header {
    _Alignas(RPB_CACHE_LINE) rpb_references references;
    const rpb_block_class *kind;
} header;

enum { BLOCK_LINES = 1 + RPB_BLOCK_SIZE / sizeof(header) };

static header *header_of(const char *block)
{
    return (header *)block - 1;
}

static char *create_block(const rpb_allocator *allocator, const rpb_block_class *kind)
{
    header *made = rpb_allocate(allocator, BLOCK_LINES, sizeof *made);
    if (!made) return NULL;
    rpb_references_init(&made->references);
    made->kind = kind;
    return (char *)(made + 1);
}

static void release_block(const rpb_allocator *allocator, const char *block)
{
    header *head = header_of(block);
    if (!rpb_references_drop(&head->references)) return;
    if (head->kind) head->kind->freed(block);
    rpb_release(allocator, head, BLOCK_LINES, sizeof *head);
}

static void release_page(const rpb_allocator *allocator, rpb_page *page)
{
    if (!page || !rpb_references_drop(&page->references)) return;
    for (size_t i = 0; i < RPB_PAGE_BLOCKS && page->blocks[i]; i++)
        release_block(allocator, page->blocks[i]);
    rpb_release(allocator, page, 1, sizeof *page);
}

// A table's size in pointers.
static size_t table_words(size_t capacity)
{
    return sizeof(rpb_table) / sizeof(rpb_page *) + capacity;
}

static void release_table(const rpb_allocator *allocator, rpb_table *table)
{
    if (!table || !rpb_references_drop(&table->references)) return;
    for (size_t i = 0; i < table->capacity; i++)
        release_page(allocator, table->pages[i]);
    rpb_release(allocator, table, table_words(table->capacity), sizeof(rpb_page *));
}

static rpb_page *page_at(const rpb_store *store, size_t index)
{
    return store->blocks.table && index < store->blocks.table->capacity
               ? store->blocks.table->pages[index]
               : NULL;
}

// Makes the table writable, with a place for page `index`.
static bool make_table_writable(rpb_store *store, size_t index)
{
    rpb_table *old = store->blocks.table;
    bool has_room = old && index < old->capacity;
    if (has_room && rpb_references_sole(&old->references)) return true;
    size_t capacity = has_room ? old->capacity : index + index / 2 + 2;
    rpb_table *table = rpb_allocate(&store->allocator, table_words(capacity), sizeof(rpb_page *));
    if (!table) return false;
    rpb_references_init(&table->references);
    table->capacity = capacity;
    for (size_t i = 0; i < capacity; i++)
        if ((table->pages[i] = page_at(store, i)) != NULL)
            rpb_references_add(&table->pages[i]->references);
    release_table(&store->allocator, old);
    store->blocks.table = table;
    return true;
}

// Returns the writable place of a block in its page, or NULL if memory runs out.
static char **make_place_writable(rpb_store *store, uint32_t block)
{
    size_t index = block / RPB_PAGE_BLOCKS;
    if (!make_table_writable(store, index)) return NULL;
    rpb_page *old = store->blocks.table->pages[index], *page = old;
    if (!old || !rpb_references_sole(&old->references)) {
        page = rpb_allocate(&store->allocator, 1, sizeof *page);
        if (!page) return NULL;
        rpb_references_init(&page->references);
        for (size_t i = 0; i < RPB_PAGE_BLOCKS; i++)
            if ((page->blocks[i] = old ? old->blocks[i] : NULL) != NULL)
                rpb_references_add(&header_of(page->blocks[i])->references);
        release_page(&store->allocator, old);
        store->blocks.table->pages[index] = page;
    }
    return &page->blocks[block % RPB_PAGE_BLOCKS];
}

bool rpb_store_is_writable(const rpb_store *store, uint32_t block)
{
    return rpb_references_sole(&store->blocks.table->references) &&
           rpb_references_sole(&store->blocks.table->pages[block / RPB_PAGE_BLOCKS]->references) &&
           rpb_references_sole(&header_of(rpb_store_block(store, block))->references);
}

bool rpb_store_copy_block(rpb_store *store, uint32_t block)
{
    char **place = make_place_writable(store, block);
    if (!place) return false;
    header *old = header_of(*place);
    if (rpb_references_sole(&old->references)) return true;
    char *copy = create_block(&store->allocator, old->kind);
    if (!copy) return false;
    memcpy(copy, *place, RPB_BLOCK_SIZE);
    if (old->kind) old->kind->copied(copy);
    release_block(&store->allocator, *place);
    *place = store->blocks.directory[block] = copy;
    return true;
}

rpb_status rpb_store_grow(rpb_store *store, const rpb_block_class *kind)
{
    if (store->block_count == RPB_REF_RANGE / RPB_BLOCK_SIZE) return RPB_ERROR_LIMIT;
    char **directory =
        rpb_grow(&store->allocator, store->blocks.directory, &store->directory_capacity,
                 store->block_count + 1, sizeof *directory);
    if (!directory) return RPB_ERROR_OUT_OF_MEMORY;
    store->blocks.directory = directory;
    char **place = make_place_writable(store, store->block_count);
    char *block = place ? create_block(&store->allocator, kind) : NULL;
    if (!block) return RPB_ERROR_OUT_OF_MEMORY;
    *place = directory[store->block_count++] = memset(block, 0, RPB_BLOCK_SIZE);
    return RPB_OK;
}

rpb_store rpb_store_share(const rpb_store *store)
{
    if (store->blocks.table) rpb_references_add(&store->blocks.table->references);
    return (rpb_store){.blocks.table = store->blocks.table,
                       .block_count = store->block_count,
                       .is_shared = true,
                       .allocator = store->allocator};
}

static void release_directory(rpb_store *store)
{
    rpb_release(&store->allocator, store->blocks.directory, store->directory_capacity,
                sizeof(char *));
    store->blocks.directory = NULL;
    store->directory_capacity = 0;
}

void rpb_store_inherit_directory(rpb_store *store, rpb_store *earlier)
{
    if (store->block_count < earlier->block_count) release_directory(earlier);
    const rpb_store none = {0}, *listed = earlier->blocks.directory ? earlier : &none;
    size_t capacity = earlier->directory_capacity;
    char **directory = rpb_grow(&store->allocator, earlier->blocks.directory, &capacity,
                                store->block_count, sizeof *directory);
    if (!directory) return;
    earlier->blocks.directory = NULL;
    earlier->directory_capacity = 0;
    for (uint32_t block = 0;
         (block = rpb_store_next_apart(store, listed, block)) < store->block_count; block++)
        directory[block] = (char *)rpb_store_block(store, block);
    store->blocks.directory = directory;
    store->directory_capacity = capacity;
}

void rpb_store_clear(rpb_store *store)
{
    release_table(&store->allocator, store->blocks.table);
    release_directory(store);
    *store = (rpb_store){.allocator = store->allocator};
}

const void *rpb_store_block_of(const rpb_store *store, uint32_t block, const rpb_block_class *kind)
{
    const char *found = block < store->block_count ? rpb_store_block(store, block) : NULL;
    return found && header_of(found)->kind == kind ? found : NULL;
}

uint32_t rpb_store_next_apart(const rpb_store *store, const rpb_store *other, uint32_t block)
{
    while (block < store->block_count) {
        size_t index = block / RPB_PAGE_BLOCKS, place = block % RPB_PAGE_BLOCKS;
        const rpb_page *ours = store->blocks.table->pages[index], *theirs = page_at(other, index);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each of its blocks has a page.
        if (!theirs || ours->blocks[place] != theirs->blocks[place]) return block;
        block += ours == theirs ? (uint32_t)(RPB_PAGE_BLOCKS - place) : 1;
    }
    return store->block_count;
}

size_t rpb_store_bytes(const rpb_store *store)
{
    const rpb_table *table = store->blocks.table;
    size_t pointers = store->directory_capacity + (table ? table_words(table->capacity) : 0);
    size_t pages = table ? store->block_count / RPB_PAGE_BLOCKS + 1 : 0;
    return pointers * sizeof(char *) + pages * sizeof(rpb_page) +
           (size_t)store->block_count * BLOCK_LINES * sizeof(header);
}
