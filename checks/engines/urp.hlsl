// Stands in for URP's headers: the names and types that the exported shaders use, and nothing that works.
#ifndef URP_STAND_IN
#define URP_STAND_IN

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(image, state, uv) image.Sample(state, uv)
#define TRANSFORM_TEX(uv, name) ((uv) * name##_ST.xy + name##_ST.zw)
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(face, front, back) ((face) ? (front) : (back))
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)

#ifdef _CLUSTER_LIGHT_LOOP
#define _ADDITIONAL_LIGHTS 1
#define USE_CLUSTER_LIGHT_LOOP 1
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT 2u
#define MAX_VISIBLE_LIGHTS 32u
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < inputData.positionWS.x; lightIndex++) {
#else
#define USE_CLUSTER_LIGHT_LOOP 0
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; lightIndex++) {
#endif
#define LIGHT_LOOP_END }

float4 _ScreenParams;
float4 _MainLightPosition;
float4x4 UNITY_MATRIX_P;

struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };
struct Light { half3 direction; half3 color; float distanceAttenuation; half shadowAttenuation; };

Light GetMainLight(float4 shadowCoord, float3 positionWS, half4 shadowMask) { return (Light)0; }
Light GetAdditionalLight(uint index, float3 positionWS, half4 shadowMask) { return (Light)0; }
int GetAdditionalLightsCount() { return 1; }
float4 GetScaledScreenParams() { return _ScreenParams; }
float2 GetNormalizedScreenSpaceUV(float4 positionCS) { return positionCS.xy; }
float3 GetWorldSpaceNormalizeViewDir(float3 positionWS) { return positionWS; }
float GetOddNegativeScale() { return 1.0; }
float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformObjectToWorldDir(float3 way) { return way; }
float3 TransformObjectToWorldNormal(float3 normal) { return normal; }
float3 TransformWorldToViewDir(float3 way, bool normalized = false) { return way; }
float4 TransformWorldToHClip(float3 position) { return float4(position, 1.0); }
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 1.0); }
float3 ApplyShadowBias(float3 position, float3 normal, float3 towards) { return position; }
float4 ApplyShadowClamping(float4 positionCS) { return positionCS; }
float3 UnpackNormalScale(float4 texel, float scale) { return texel.xyz; }
float InitializeInputDataFog(float4 positionWS, float vertexFog) { return vertexFog; }
float3 MixFog(float3 color, float fog) { return color; }

#endif
