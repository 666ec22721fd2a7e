"""The C structs, as ctypes and NumPy see them. A test holds each to its header."""

import ctypes as c

import numpy as np

MAX_AXES = 32


class Struct(c.Structure):
    """Its name in C is that of its class, in snake case after `rpb_`."""


class Dvec(Struct):
    _fields_ = [("x", c.c_double), ("y", c.c_double), ("z", c.c_double)]


class BoxDesc(Struct):
    _fields_ = [("allocator", c.c_void_p), ("size", c.c_float * 3)]


class SphereDesc(Struct):
    _fields_ = [("allocator", c.c_void_p), ("radius", c.c_float)]


class CapsuleDesc(Struct):
    _fields_ = [("allocator", c.c_void_p), ("radius", c.c_float), ("height", c.c_float)]


class CylinderDesc(Struct):
    _fields_ = [
        ("allocator", c.c_void_p),
        ("radius_top", c.c_float),
        ("radius_bottom", c.c_float),
        ("height", c.c_float),
    ]


class ConeDesc(Struct):
    _fields_ = [("allocator", c.c_void_p), ("radius", c.c_float), ("height", c.c_float)]


class HullDesc(Struct):
    _fields_ = [
        ("allocator", c.c_void_p),
        ("points", c.c_void_p),
        ("point_count", c.c_size_t),
        ("point_stride", c.c_size_t),
    ]


class MeshDesc(Struct):
    _fields_ = [
        ("allocator", c.c_void_p),
        ("vertices", c.c_void_p),
        ("vertex_count", c.c_size_t),
        ("vertex_stride", c.c_size_t),
        ("indices", c.c_void_p),
        ("index_type", c.c_int),
        ("triangle_count", c.c_size_t),
    ]


class HeightfieldGrid(Struct):
    _fields_ = [
        ("columns", c.c_uint32),
        ("rows", c.c_uint32),
        ("spacing", c.c_double * 2),
        ("first_column", c.c_int32),
        ("first_row", c.c_int32),
        ("sample_type", c.c_int),
        ("height_step", c.c_double),
        ("height_offset", c.c_double),
    ]


class HeightfieldDesc(Struct):
    _fields_ = [
        ("allocator", c.c_void_p),
        ("grid", HeightfieldGrid),
        ("samples", c.c_void_p),
        ("row_stride", c.c_size_t),
        ("holes", c.c_void_p),
    ]


class HeightfieldRegion(Struct):
    _fields_ = [(name, c.c_uint32) for name in ("column", "row", "columns", "rows")]


class SavedDesc(Struct):
    _fields_ = [("allocator", c.c_void_p), ("bytes", c.c_char_p), ("size", c.c_size_t)]


class ShapeInfo(Struct):
    _fields_ = [
        ("type", c.c_int),
        ("family", c.c_int),
        ("bounds", c.c_float * 6),
        ("radius_top", c.c_float),
        ("radius_bottom", c.c_float),
        ("height", c.c_float),
        ("triangle_count", c.c_size_t),
        ("memory", c.c_size_t),
        ("is_mirrored", c.c_bool),
    ]


class ColliderDesc(Struct):
    _fields_ = [
        ("layers", c.c_uint32),
        ("id", c.c_int64),
        ("part", c.c_uint32),
        ("shape", c.c_size_t),
        ("transform", c.c_float * 3 * 4),
    ]


class Key(Struct):
    _fields_ = [("id", c.c_int64), ("part", c.c_uint32)]


class Array(Struct):
    _fields_ = [("first", c.c_void_p), ("stride", c.c_size_t)]


class MoveArrays(Struct):
    _fields_ = [
        ("count", c.c_size_t),
        ("ids", Array),
        ("parts", Array),
        ("positions", Array),
        ("rotations", Array),
        ("scales", Array),
        ("transforms", Array),
        ("flags", Array),
    ]


class CastOptions(Struct):
    _fields_ = [
        ("inside", c.c_int),
        ("cull_back_faces", c.c_bool),
        ("skip_overlaps", c.c_bool),
        ("ignored_ids", c.c_void_p),
        ("ignored_count", c.c_size_t),
        ("predicate", c.c_void_p),
        ("context", c.c_void_p),
    ]


class Hit(Struct):
    """Only C reads one."""

    _fields_ = [("id", c.c_uint64), ("part", c.c_uint32), ("_rest", c.c_uint32 * 13)]


class Probe(Struct):
    _fields_ = [("shape", c.c_void_p), ("transform", c.c_float * 12), ("gap", c.c_float)]


class HistoryOptions(Struct):
    _fields_ = [
        ("allocator", c.c_void_p),
        ("max_ticks", c.c_size_t),
        ("max_memory", c.c_size_t),
        ("note_drop", c.c_void_p),
        ("context", c.c_void_p),
    ]


class HistoryInfo(Struct):
    _fields_ = [
        ("tick_count", c.c_size_t),
        ("oldest_time", c.c_double),
        ("newest_time", c.c_double),
        ("memory", c.c_size_t),
        ("dropped_count", c.c_size_t),
    ]


class Error(Struct):
    _fields_ = [("message", c.c_char * 1024)]


Warn = c.CFUNCTYPE(None, c.c_void_p, c.c_char_p)


class ReadOptions(Struct):
    _fields_ = [
        ("allow_outside_folder", c.c_bool),
        ("allocator", c.c_void_p),
        ("warn", Warn),
        ("context", c.c_void_p),
        ("max_bytes", c.c_uint64),
        ("max_triangles", c.c_uint32),
        ("max_nodes", c.c_uint32),
        ("max_placed_triangles", c.c_uint64),
        ("max_line_bytes", c.c_uint64),
        ("max_json_depth", c.c_uint32),
        ("max_node_depth", c.c_uint32),
        ("encoding", c.c_char_p),
        ("note_file", c.c_void_p),
        ("clip", c.c_char_p),
        ("clip_time", c.c_double),
    ]


class PyGrid(Struct):
    _fields_ = [("axis_count", c.c_size_t), ("lengths", c.c_size_t * MAX_AXES)]


class PyInput(Struct):
    _fields_ = [
        ("data", c.c_void_p),
        ("is_float32", c.c_bool),
        ("component_stride", c.c_ssize_t),
        ("strides", c.c_ssize_t * MAX_AXES),
    ]


class PyColumns(Struct):
    _fields_ = [
        ("distance", c.c_void_p),
        ("id", c.c_void_p),
        ("part", c.c_void_p),
        ("triangle", c.c_void_p),
        ("position", c.c_void_p),
        ("normal", c.c_void_p),
        ("uv", c.c_void_p),
        ("flags", c.c_void_p),
        ("penetration", c.c_void_p),
    ]


class PyQuery(Struct):
    _fields_ = [
        ("world", c.c_void_p),
        ("history", c.c_void_p),
        ("probe", c.POINTER(Probe)),
        ("origin", Dvec),
        ("origin_of_inputs", Dvec),
        ("options", CastOptions),
        ("grid", PyGrid),
        ("origins", PyInput),
        ("directions", PyInput),
        ("gains", PyInput),
        ("offsets", PyInput),
        ("min_distances", PyInput),
        ("max_distances", PyInput),
        ("masks", PyInput),
        ("ignore_ids", PyInput),
        ("times", PyInput),
        ("hits", PyColumns),
        ("answers", c.c_void_p),
        ("distances", c.c_void_p),
    ]


COLLIDER = np.dtype(ColliderDesc)
KEY = np.dtype(Key)
