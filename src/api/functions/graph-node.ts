/** Adding nodes to a graph, and reading and changing their parameters. */
import { api } from "../schema.ts";

export default {
  hipGraphAddNode: api("5.5", "Adds a node of any type.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "inout hipGraphNodeParams* nodeParams",
  ]),
  hipGraphNodeSetParams: api("6.2", "Changes a node of any type.", [
    "hipGraphNode_t node", "in hipGraphNodeParams* nodeParams",
  ]),
  hipGraphAddEmptyNode: api("4.4", "Adds a node that only joins others.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies",
  ]),
  hipGraphAddKernelNode: api("4.3", "Adds a kernel node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "in const hipKernelNodeParams* pNodeParams",
  ]),
  hipGraphKernelNodeGetParams: api("4.4", "Describes a kernel node.", [
    "hipGraphNode_t node", "out hipKernelNodeParams* pNodeParams",
  ]),
  hipGraphKernelNodeSetParams: api("4.4", "Changes a kernel node.", [
    "hipGraphNode_t node", "in const hipKernelNodeParams* pNodeParams",
  ]),
  hipGraphKernelNodeGetAttribute: api("5.0", "Gives a kernel node's launch attribute.", [
    "hipGraphNode_t hNode", "hipLaunchAttributeID attr", "out hipLaunchAttributeValue* value",
  ]),
  hipGraphKernelNodeSetAttribute: api("5.0", "Sets a kernel node's launch attribute.", [
    "hipGraphNode_t hNode", "hipLaunchAttributeID attr", "in const hipLaunchAttributeValue* value",
  ]),
  hipGraphKernelNodeCopyAttributes: api("5.3", "Copies launch attributes between kernel nodes.", [
    "hipGraphNode_t hSrc", "hipGraphNode_t hDst",
  ]),
  hipGraphAddMemcpyNode: api("4.3", "Adds a copy node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "in const hipMemcpy3DParms* pCopyParams",
  ]),
  hipGraphMemcpyNodeGetParams: api("4.4", "Describes a copy node.", [
    "hipGraphNode_t node", "out hipMemcpy3DParms* pNodeParams",
  ]),
  hipGraphMemcpyNodeSetParams: api("4.4", "Changes a copy node.", [
    "hipGraphNode_t node", "in const hipMemcpy3DParms* pNodeParams",
  ]),
  hipGraphAddMemcpyNode1D: api("4.3", "Adds a copy of bytes.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "void* dst", "const void* src", "size_t count", "hipMemcpyKind kind",
  ]),
  hipGraphMemcpyNodeSetParams1D: api("4.5", "Makes a copy node copy bytes.", [
    "hipGraphNode_t node", "void* dst", "const void* src", "size_t count", "hipMemcpyKind kind",
  ]),
  hipGraphAddMemcpyNodeToSymbol: api("4.5", "Adds a copy into a device variable.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "const void* symbol", "const void* src", "size_t count", "size_t offset",
    "hipMemcpyKind kind",
  ]),
  hipGraphMemcpyNodeSetParamsToSymbol: api("4.5", "Makes a copy node write a device variable.", [
    "hipGraphNode_t node", "const void* symbol", "const void* src", "size_t count", "size_t offset",
    "hipMemcpyKind kind",
  ]),
  hipGraphAddMemcpyNodeFromSymbol: api("4.5", "Adds a copy out of a device variable.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "void* dst", "const void* symbol", "size_t count", "size_t offset", "hipMemcpyKind kind",
  ]),
  hipGraphMemcpyNodeSetParamsFromSymbol: api("4.5", "Makes a copy node read a device variable.", [
    "hipGraphNode_t node", "void* dst", "const void* symbol", "size_t count", "size_t offset", "hipMemcpyKind kind",
  ]),
  hipDrvGraphAddMemcpyNode: api("5.6", "Adds a copy node, driver style.", [
    "out hipGraphNode_t* phGraphNode", "hipGraph_t hGraph", "const hipGraphNode_t* dependencies",
    "size_t numDependencies", "in const HIP_MEMCPY3D* copyParams", "hipCtx_t ctx",
  ]),
  hipDrvGraphMemcpyNodeGetParams: api("6.0", "Describes a copy node, driver style.", [
    "hipGraphNode_t hNode", "out HIP_MEMCPY3D* nodeParams",
  ]),
  hipDrvGraphMemcpyNodeSetParams: api("6.0", "Changes a copy node, driver style.", [
    "hipGraphNode_t hNode", "in const HIP_MEMCPY3D* nodeParams",
  ]),
  hipGraphAddMemsetNode: api("4.3", "Adds a fill node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "in const hipMemsetParams* pMemsetParams",
  ]),
  hipGraphMemsetNodeGetParams: api("4.4", "Describes a fill node.", [
    "hipGraphNode_t node", "out hipMemsetParams* pNodeParams",
  ]),
  hipGraphMemsetNodeSetParams: api("4.4", "Changes a fill node.", [
    "hipGraphNode_t node", "in const hipMemsetParams* pNodeParams",
  ]),
  hipDrvGraphAddMemsetNode: api("5.6", "Adds a fill node, driver style.", [
    "out hipGraphNode_t* phGraphNode", "hipGraph_t hGraph", "const hipGraphNode_t* dependencies",
    "size_t numDependencies", "in const HIP_MEMSET_NODE_PARAMS* memsetParams", "hipCtx_t ctx",
  ]),
  hipGraphAddHostNode: api("4.5", "Adds a host function node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "in const hipHostNodeParams* pNodeParams",
  ]),
  hipGraphHostNodeGetParams: api("4.5", "Describes a host function node.", [
    "hipGraphNode_t node", "out hipHostNodeParams* pNodeParams",
  ]),
  hipGraphHostNodeSetParams: api("4.5", "Changes a host function node.", [
    "hipGraphNode_t node", "in const hipHostNodeParams* pNodeParams",
  ]),
  hipGraphAddBatchMemOpNode: api("6.3", "Adds a node of waits and stores.", [
    "out hipGraphNode_t* phGraphNode", "hipGraph_t hGraph", "const hipGraphNode_t* dependencies",
    "size_t numDependencies", "in const hipBatchMemOpNodeParams* nodeParams",
  ]),
  hipGraphBatchMemOpNodeGetParams: api("6.3", "Describes a node of waits and stores.", [
    "hipGraphNode_t hNode", "out hipBatchMemOpNodeParams* nodeParams_out",
  ]),
  hipGraphBatchMemOpNodeSetParams: api("6.3", "Changes a node of waits and stores.", [
    "hipGraphNode_t hNode", "in hipBatchMemOpNodeParams* nodeParams",
  ]),
  hipGraphAddChildGraphNode: api("4.5", "Adds a copy of another graph as one node.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "hipGraph_t childGraph",
  ]),
  hipGraphChildGraphNodeGetGraph: api("4.5", "Gives the graph inside a node.", [
    "hipGraphNode_t node", "out hipGraph_t* pGraph",
  ]),
  hipGraphAddEventRecordNode: api("4.5", "Adds a node that records an event.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "hipEvent_t event",
  ]),
  hipGraphEventRecordNodeGetEvent: api("4.5", "Gives the event that a node records.", [
    "hipGraphNode_t node", "out hipEvent_t* event_out",
  ]),
  hipGraphEventRecordNodeSetEvent: api("4.5", "Changes the event that a node records.", [
    "hipGraphNode_t node", "hipEvent_t event",
  ]),
  hipGraphAddEventWaitNode: api("4.5", "Adds a node that waits for an event.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "hipEvent_t event",
  ]),
  hipGraphEventWaitNodeGetEvent: api("4.5", "Gives the event that a node waits for.", [
    "hipGraphNode_t node", "out hipEvent_t* event_out",
  ]),
  hipGraphEventWaitNodeSetEvent: api("4.5", "Changes the event that a node waits for.", [
    "hipGraphNode_t node", "hipEvent_t event",
  ]),
  hipGraphAddMemAllocNode: api("5.5", "Adds an allocation, and gives its address.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "inout hipMemAllocNodeParams* pNodeParams",
  ]),
  hipGraphMemAllocNodeGetParams: api("5.5", "Describes an allocation node.", [
    "hipGraphNode_t node", "out hipMemAllocNodeParams* pNodeParams",
  ]),
  hipGraphAddMemFreeNode: api("5.5", "Adds a node that frees a graph's allocation.", [
    "out hipGraphNode_t* pGraphNode", "hipGraph_t graph", "const hipGraphNode_t* pDependencies",
    "size_t numDependencies", "void* dev_ptr",
  ]),
  hipDrvGraphAddMemFreeNode: api("6.2", "Adds a node that frees, driver style.", [
    "out hipGraphNode_t* phGraphNode", "hipGraph_t hGraph", "const hipGraphNode_t* dependencies",
    "size_t numDependencies", "hipDeviceptr_t dptr",
  ]),
  hipGraphMemFreeNodeGetParams: api("5.5", "Gives the address that a node frees.", [
    "hipGraphNode_t node", "void* dev_ptr",
  ]),
};
