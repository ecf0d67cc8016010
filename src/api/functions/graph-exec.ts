/** Instantiated graphs: launching and updating them. */
import { api } from "../schema.ts";

export default {
  hipGraphInstantiate: api("4.3", "Prepares a graph for launching.", [
    "out hipGraphExec_t* pGraphExec", "hipGraph_t graph", "out hipGraphNode_t* pErrorNode", "char* pLogBuffer",
    "size_t bufferSize",
  ]),
  hipGraphInstantiateWithFlags: api("4.5", "Prepares a graph for launching, with flags.", [
    "out hipGraphExec_t* pGraphExec", "hipGraph_t graph", "unsigned long long flags",
  ]),
  hipGraphInstantiateWithParams: api("6.1", "Prepares a graph for launching, and reports in detail.", [
    "out hipGraphExec_t* pGraphExec", "hipGraph_t graph", "inout hipGraphInstantiateParams* instantiateParams",
  ]),
  hipGraphUpload: api("5.3", "Readies an instance ahead of its first launch.", [
    "hipGraphExec_t graphExec", "hipStream_t stream",
  ]),
  hipGraphLaunch: api("4.3", "Queues a run of an instance.", [
    "hipGraphExec_t graphExec", "hipStream_t stream",
  ], { perThread: "5.3" }),
  hipGraphExecDestroy: api("4.3", "Destroys an instance, whose queued runs still happen.", [
    "hipGraphExec_t graphExec",
  ]),
  hipGraphExecGetFlags: api("6.2", "Gives an instance's flags.", [
    "hipGraphExec_t graphExec", "out unsigned long long* flags",
  ]),
  hipGraphExecUpdate: api("4.5", "Gives an instance the parameters of a graph of the same shape.", [
    "hipGraphExec_t hGraphExec", "hipGraph_t hGraph", "out hipGraphNode_t* hErrorNode_out",
    "out hipGraphExecUpdateResult* updateResult_out",
  ]),
  hipGraphNodeGetEnabled: api("5.3", "Tells whether an instance runs a node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "out unsigned* isEnabled",
  ]),
  hipGraphNodeSetEnabled: api("5.3", "Makes an instance run or skip a node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "unsigned isEnabled",
  ]),
  hipGraphExecNodeSetParams: api("6.2", "Changes an instance's node of any type.", [
    "hipGraphExec_t graphExec", "hipGraphNode_t node", "in hipGraphNodeParams* nodeParams",
  ]),
  hipGraphExecKernelNodeSetParams: api("4.4", "Changes an instance's kernel node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "in const hipKernelNodeParams* pNodeParams",
  ]),
  hipGraphExecMemcpyNodeSetParams: api("4.5", "Changes an instance's copy node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "in hipMemcpy3DParms* pNodeParams",
  ]),
  hipGraphExecMemcpyNodeSetParams1D: api("4.5", "Makes an instance's node copy bytes.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "void* dst", "const void* src", "size_t count",
    "hipMemcpyKind kind",
  ]),
  hipGraphExecMemcpyNodeSetParamsToSymbol: api("4.5", "Makes an instance's node write a device variable.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "const void* symbol", "const void* src", "size_t count",
    "size_t offset", "hipMemcpyKind kind",
  ]),
  hipGraphExecMemcpyNodeSetParamsFromSymbol: api("4.5", "Makes an instance's node read a device variable.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "void* dst", "const void* symbol", "size_t count",
    "size_t offset", "hipMemcpyKind kind",
  ]),
  hipDrvGraphExecMemcpyNodeSetParams: api("6.2", "Changes an instance's copy node, driver style.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "in const HIP_MEMCPY3D* copyParams", "hipCtx_t ctx",
  ]),
  hipGraphExecMemsetNodeSetParams: api("4.5", "Changes an instance's fill node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "in const hipMemsetParams* pNodeParams",
  ]),
  hipDrvGraphExecMemsetNodeSetParams: api("6.2", "Changes an instance's fill node, driver style.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "in const HIP_MEMSET_NODE_PARAMS* memsetParams",
    "hipCtx_t ctx",
  ]),
  hipGraphExecHostNodeSetParams: api("4.5", "Changes an instance's host function node.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "in const hipHostNodeParams* pNodeParams",
  ]),
  hipGraphExecBatchMemOpNodeSetParams: api("6.3", "Changes an instance's node of waits and stores.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "in const hipBatchMemOpNodeParams* nodeParams",
  ]),
  hipGraphExecChildGraphNodeSetParams: api("4.5", "Updates a child graph of an instance.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t node", "hipGraph_t childGraph",
  ]),
  hipGraphExecEventRecordNodeSetEvent: api("4.5", "Changes the event that an instance records.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "hipEvent_t event",
  ]),
  hipGraphExecEventWaitNodeSetEvent: api("4.5", "Changes the event that an instance waits for.", [
    "hipGraphExec_t hGraphExec", "hipGraphNode_t hNode", "hipEvent_t event",
  ]),
};
