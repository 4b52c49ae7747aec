// The passes of Inkband.shader.

#ifndef INKBAND_PASSES_INCLUDED
#define INKBAND_PASSES_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Library.hlsl"
#include "Look.hlsl"

InkbandLights InkbandAdd(InkbandLights lights, InkbandSurface surface, InkbandLamp lamp, float power)
{
    return inkband_add_light(lights, surface, lamp);
}

#include "Lights.hlsl"

TEXTURE2D(_BaseMap);
SAMPLER(sampler_BaseMap);
TEXTURE2D(_BumpMap);
SAMPLER(sampler_BumpMap);
TEXTURE2D(_EmissionMap);
SAMPLER(sampler_EmissionMap);

// URP sets these for the shadow pass.
float3 _LightDirection;
float3 _LightPosition;

struct Attributes
{
    float3 positionOS : POSITION;
    float3 normalOS : NORMAL;
    float4 tangentOS : TANGENT;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float3 positionOS : TEXCOORD0;
    float3 positionWS : TEXCOORD1;
    float3 normalWS : TEXCOORD2;
    float4 tangentWS : TEXCOORD3;
    float4 color : TEXCOORD4;
    float2 uv : TEXCOORD5;
    UNITY_VERTEX_OUTPUT_STEREO
};

Varyings SurfaceVertex(Attributes input)
{
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    output.positionOS = input.positionOS;
    output.positionWS = TransformObjectToWorld(input.positionOS);
    output.positionCS = TransformWorldToHClip(output.positionWS);
    output.normalWS = TransformObjectToWorldNormal(input.normalOS);
    output.tangentWS = float4(TransformObjectToWorldDir(input.tangentOS.xyz), input.tangentOS.w * GetOddNegativeScale());
    output.color = _VertexColors > 0.5 ? input.color : float4(1.0, 1.0, 1.0, 1.0);
    output.uv = input.uv;
    return output;
}

// The material's own colour. What is cut out ends here.
float4 OwnColor(Varyings input)
{
    float4 color = SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, TRANSFORM_TEX(input.uv, _BaseMap)) * _BaseColor * input.color;
#if defined(_ALPHATEST_ON)
    clip(color.a - _Cutoff);
#endif
    return color;
}

// For each pixel, as Lit does it.
float3 Fogged(float3 color, Varyings input)
{
    return MixFog(color, (float)InitializeInputDataFog(float4(input.positionWS, 1.0), 0.0));
}

float4 SurfaceFragment(Varyings input, FRONT_FACE_TYPE face : FRONT_FACE_SEMANTIC) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    float4 own = OwnColor(input);
    float2 uv = TRANSFORM_TEX(input.uv, _BaseMap);
    float3 emitted = SAMPLE_TEXTURE2D(_EmissionMap, sampler_EmissionMap, uv).rgb * _EmissionColor.rgb;
    float strength = _BumpScale * inkband_bump_strength();
    float3 bump = UnpackNormalScale(SAMPLE_TEXTURE2D(_BumpMap, sampler_BumpMap, uv), strength);
    float3 bitangent = input.tangentWS.w * cross(input.normalWS, input.tangentWS.xyz);
    float3 bumped = bump.x * input.tangentWS.xyz + bump.y * bitangent + bump.z * input.normalWS;
    float3 normalWS = normalize(strength != 0.0 ? bumped : input.normalWS) * IS_FRONT_VFACE(face, 1.0, -1.0);

    float2 screenUV = GetNormalizedScreenSpaceUV(input.positionCS);
    InkbandSurface surface = InkbandSurfaceAt(input.positionWS, normalWS, screenUV);
    // Unity's v points up a texture, and inkband's down.
    float2 meshUV = float2(input.uv.x, 1.0 - input.uv.y);
    surface = inkband_with_uv(surface, meshUV, ddx(meshUV), ddy(meshUV));
    surface = inkband_with_place(surface, input.positionOS, ddx(input.positionOS), ddy(input.positionOS));
    InkbandLights lights = InkbandGather(surface, input.positionWS, screenUV, 0.0);
    float3 color = inkband_shade(lights, surface, own.rgb, float3(0.0, 0.0, 0.0), emitted, false);
    float alpha = _DstBlend == 0.0 ? 1.0 : own.a;
    // Lit leaves a transparent material with the source factor One, which takes a premultiplied colour.
    return float4(Fogged(color, input) * (_SrcBlend == 1.0 ? alpha : 1.0), alpha);
}

Varyings OutlineVertex(Attributes input)
{
    Varyings output = SurfaceVertex(input);
    float3 normal = TransformWorldToViewDir(output.normalWS, true);
    float height = GetScaledScreenParams().y;
    float width = inkband_silhouette_width(height) * inkband_swelling(normal, TransformWorldToViewDir(_MainLightPosition.xyz));
    float pixel = 2.0 * output.positionCS.w / (abs(UNITY_MATRIX_P[1][1]) * height);
    float3 offset = inkband_hull_offset(output.normalWS, GetWorldSpaceNormalizeViewDir(output.positionWS));
    // A hull would show through a blended surface, and fill it with ink. Without one, every triangle shrinks to nothing.
    bool drawn = width > 0.0 && _DstBlend == 0.0;
    output.positionCS = TransformWorldToHClip(drawn ? output.positionWS + offset * (width * pixel) : float3(0.0, 0.0, 0.0));
    return output;
}

float4 OutlineFragment(Varyings input) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    return float4(Fogged(inkband_silhouette_color(OwnColor(input).rgb), input), 1.0);
}

Varyings ShadowVertex(Attributes input)
{
    Varyings output = SurfaceVertex(input);
#if defined(_CASTING_PUNCTUAL_LIGHT_SHADOW)
    float3 towards = normalize(_LightPosition - output.positionWS);
#else
    float3 towards = _LightDirection;
#endif
    float3 biased = ApplyShadowBias(output.positionWS, output.normalWS, towards);
    bool casts = _ShadowsEnabled > 0.5 && _ShadowsCast > 0.5;
    output.positionCS = ApplyShadowClamping(TransformWorldToHClip(casts ? biased : float3(0.0, 0.0, 0.0)));
    return output;
}

float4 DepthFragment(Varyings input) : SV_Target
{
    OwnColor(input);
    return input.positionCS.zzzz;
}

float4 NormalsFragment(Varyings input) : SV_Target
{
    OwnColor(input);
    return float4(normalize(input.normalWS), 0.0);
}

#endif
