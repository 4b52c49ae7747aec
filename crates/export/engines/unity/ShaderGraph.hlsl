// Entry points for Shader Graph's Custom Function node, with single precision, in the fragment stage.

#ifndef INKBAND_SHADER_GRAPH_INCLUDED
#define INKBAND_SHADER_GRAPH_INCLUDED

#include "Library.hlsl"

InkbandLights InkbandAdd(InkbandLights lights, InkbandSurface surface, InkbandLamp lamp, float power)
{
    InkbandLights more = inkband_sum_lamp(lights, lamp, false);
    more.shine += lamp.color * (lamp.visible * inkband_blinn_phong(surface.normal, lamp.towards, surface.view, power));
    return more;
}

#ifndef SHADERGRAPH_PREVIEW
#include "Lights.hlsl"
#endif

// All lights and shadows as one: its N·L, its colour E, and its highlights. ScreenUV is Screen Position, Default.
void InkbandLights_float(float3 PositionWS, float3 NormalWS, float2 ScreenUV, float Power,
    out float Tone, out float3 Color, out float3 Gloss)
{
#ifdef SHADERGRAPH_PREVIEW
    Tone = dot(NormalWS, normalize(float3(-0.5, 0.6, -0.62)));
    Color = float3(1.0, 1.0, 1.0);
    Gloss = float3(0.0, 0.0, 0.0);
#else
    InkbandLights lights = InkbandGather(InkbandSurfaceAt(PositionWS, NormalWS, ScreenUV), PositionWS, ScreenUV, Power);
    Tone = inkband_tone_of(lights).x;
    Color = inkband_light_color(lights);
    Gloss = lights.shine;
#endif
}

// The banded light D.
void InkbandBands_float(float Tone, float Count, bool HalfStep, float Softness, out float Bands)
{
    float x = max(Tone, 0.0);
    Bands = inkband_banded_filtered(x, length(float2(ddx(x), ddy(x))), Count, HalfStep ? 1.0 : 0.5, Softness);
}

// The position that a screen in "screen" space is laid on.
void InkbandScreenPosition_float(float2 ScreenUV, out float2 Position)
{
    Position = (ScreenUV - 0.5) * float2(_ScreenParams.x / _ScreenParams.y, -1.0);
}

// The ink H. Position is a UV or the above. Spot is 0 to 4: dots, ellipses, squares, diamonds or lines.
void InkbandHalftone_float(float Tone, float2 Position, float Spot, float Tiling, float Rotation, float2 Range,
    float Softness, out float Ink)
{
    float3 u = float3(Position.x, ddx(Position.x), ddy(Position.x));
    float3 v = float3(Position.y, ddx(Position.y), ddy(Position.y));
    float2 turn = float2(cos(radians(Rotation)), sin(radians(Rotation))) * Tiling;
    float t = (Tone - Range.x) / (Range.y - Range.x);
    InkbandThreshold limit = inkband_threshold(t, min(length(float2(ddx(t), ddy(t))), 4.0), Softness);
    Ink = inkband_grid_spots((uint)Spot, inkband_turned(inkband_make_uv(u, v), turn, 1.0), limit);
}

#endif
