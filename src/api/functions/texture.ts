/** Texture and surface objects. */
import { api } from "../schema.ts";

export default {
  hipCreateTextureObject: api("4.2", "Creates a texture over memory or an array.", [
    "out hipTextureObject_t* pTexObject", "in const hipResourceDesc* pResDesc", "in const hipTextureDesc* pTexDesc",
    "in const hipResourceViewDesc* pResViewDesc",
  ]),
  hipDestroyTextureObject: api("4.2", "Destroys a texture.", ["hipTextureObject_t textureObject"]),
  hipGetTextureObjectResourceDesc: api("4.2", "Tells what a texture reads.", [
    "out hipResourceDesc* pResDesc", "hipTextureObject_t textureObject",
  ]),
  hipGetTextureObjectResourceViewDesc: api("4.2", "Gives a texture's view.", [
    "out hipResourceViewDesc* pResViewDesc", "hipTextureObject_t textureObject",
  ]),
  hipGetTextureObjectTextureDesc: api("4.2", "Tells how a texture samples.", [
    "out hipTextureDesc* pTexDesc", "hipTextureObject_t textureObject",
  ]),
  hipTexObjectCreate: api("4.2", "Creates a texture, driver style.", [
    "out hipTextureObject_t* pTexObject", "in const HIP_RESOURCE_DESC* pResDesc", "in const HIP_TEXTURE_DESC* pTexDesc",
    "in const HIP_RESOURCE_VIEW_DESC* pResViewDesc",
  ]),
  hipTexObjectDestroy: api("4.2", "Destroys a texture, driver style.", ["hipTextureObject_t texObject"]),
  hipTexObjectGetResourceDesc: api("4.2", "Tells what a texture reads, driver style.", [
    "out HIP_RESOURCE_DESC* pResDesc", "hipTextureObject_t texObject",
  ]),
  hipTexObjectGetResourceViewDesc: api("4.2", "Gives a texture's view, driver style.", [
    "out HIP_RESOURCE_VIEW_DESC* pResViewDesc", "hipTextureObject_t texObject",
  ]),
  hipTexObjectGetTextureDesc: api("4.2", "Tells how a texture samples, driver style.", [
    "out HIP_TEXTURE_DESC* pTexDesc", "hipTextureObject_t texObject",
  ]),
  hipCreateSurfaceObject: api("4.2", "Creates a surface over an array.", [
    "out hipSurfaceObject_t* pSurfObject", "in const hipResourceDesc* pResDesc",
  ]),
  hipDestroySurfaceObject: api("4.2", "Destroys a surface.", ["hipSurfaceObject_t surfaceObject"]),
};
